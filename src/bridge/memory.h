/* What LLVM knows about memory accesses and calls. */
#pragma once

#include "bridge/passes.h"

#include <stdint.h>

LLVM_C_EXTERN_C_BEGIN

/* Whether two pointers might reach the same object, in any two iterations and at any offsets. The
 * instructions supply type-based facts, and may be null. */
bool pointers_may_overlap(Analyses *analyses, LLVMValueRef function, LLVMValueRef first,
                          LLVMValueRef first_access, LLVMValueRef second,
                          LLVMValueRef second_access);

/* The alloca, global, argument or other value that a pointer is an offset from. */
LLVMValueRef underlying_object(LLVMValueRef pointer);

/* What a pointer is a constant `offset` from, and how much is known to be readable from there. */
LLVMValueRef ir_strip_offset(LLVMValueRef pointer, LLVMModuleRef module, int64_t *offset);
uint64_t ir_readable_bytes(LLVMValueRef pointer, LLVMValueRef function);

bool ir_reads_memory(LLVMValueRef inst);
bool ir_writes_memory(LLVMValueRef inst);
bool ir_has_side_effects(LLVMValueRef inst); /* writes, throws or may not return */

/* Whether running it where the program would not is harmless. */
bool ir_can_speculate(LLVMValueRef inst);

/* How many low bits of an integer are known to be zero. */
unsigned ir_known_trailing_zeros(LLVMValueRef value, LLVMValueRef function);
unsigned ir_known_leading_zeros(LLVMValueRef value, LLVMValueRef function);
unsigned ir_known_sign_bits(LLVMValueRef value, LLVMValueRef function);

/* What a call claims of a pointer that it is given; at least 1. */
unsigned ir_argument_alignment(LLVMValueRef call, unsigned argument);

/* The size of an alloca in the entry block, or 0 if it is made at run time. */
uint64_t ir_static_alloca_bytes(LLVMValueRef alloca);

/* The C library function that a call goes to, such as "sqrtf"; or null. -fno-builtin hides them. */
const char *ir_library_function(Analyses *analyses, LLVMValueRef call);

/* Whether a call must not be duplicated, or run under new conditions. */
bool ir_call_is_pinned(LLVMValueRef call);

/* Whether -fveclib= named a library, and its routine for a math function, or null. */
bool ir_has_vector_library(Analyses *analyses, LLVMValueRef function);
const char *ir_vector_routine(Analyses *analyses, LLVMValueRef function, const char *name,
                              unsigned lanes);

LLVM_C_EXTERN_C_END
