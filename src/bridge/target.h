/* The target's description: registers, which vector operations exist, and what they cost. */
#pragma once

#include "bridge/passes.h"

#include <llvm-c/Core.h>

LLVM_C_EXTERN_C_BEGIN

typedef const struct OpaqueTarget TargetInfo; /* as one function's attributes select it */

typedef enum { COST_THROUGHPUT, COST_LATENCY } CostKind;

TargetInfo *target_of(Analyses *analyses, LLVMValueRef function);

/* As it would be if the function had another attribute. The caller disposes of it. */
TargetInfo *target_with_attribute(Analyses *analyses, LLVMValueRef function, const char *name,
                                  const char *value);
void target_dispose(TargetInfo *target);

/* Such as "+avx2". Clang lists every feature of a function's processor, but flang only names it. */
bool function_has_feature(LLVMValueRef function, const char *feature);

unsigned target_vector_bits(TargetInfo *target); /* 0 with no vector unit */
unsigned target_vector_registers(TargetInfo *target);
bool target_has_register_for(TargetInfo *target, LLVMTypeRef type);
bool target_has_masked_access(TargetInfo *target, LLVMTypeRef vector, bool is_store);
bool target_has_fast_gather(TargetInfo *target, LLVMTypeRef vector, bool is_store);

/* These are in LLVM's units, where a simple instruction costs 1. `operand` is the type of a cast's
 * source or of the compared values, and `constant` is a second operand that is known, or null. */
unsigned target_operation_cost(TargetInfo *target, CostKind kind, LLVMOpcode opcode,
                               LLVMTypeRef result, LLVMTypeRef operand, LLVMValueRef constant);
unsigned target_intrinsic_cost(TargetInfo *target, CostKind kind, unsigned intrinsic,
                               LLVMTypeRef result, LLVMTypeRef *arguments, unsigned count);
unsigned target_masked_access_cost(TargetInfo *target, LLVMTypeRef vector, bool is_store);

double ir_instruction_cost(Analyses *analyses, LLVMValueRef instruction); /* throughput */

const char *intrinsic_base_name(unsigned intrinsic); /* with no type suffix */

/* Whether an intrinsic works lane by lane on vectors; which of its arguments then stay scalar; and
 * which types (-1 for the result's) are part of its name. */
bool intrinsic_is_elementwise(unsigned intrinsic);
bool intrinsic_takes_scalar(unsigned intrinsic, unsigned argument);
bool intrinsic_is_overloaded_on(unsigned intrinsic, int argument);

LLVM_C_EXTERN_C_END
