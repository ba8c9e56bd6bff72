/* What debug information says of variables, and changes to it. */
#pragma once

#include "bridge/passes.h"

#include <stddef.h>
#include <stdint.h>

LLVM_C_EXTERN_C_BEGIN

/* The variable that a global or an alloca holds, or null. */
LLVMMetadataRef debug_variable_in(LLVMValueRef storage);
const char *debug_variable_name(LLVMMetadataRef variable, size_t *length);
const char *debug_function_name(LLVMMetadataRef variable, size_t *length); /* empty if in none */

/* The member at a byte offset of the struct that has this size, and this tag or typedef name, which
 * may be empty. Null unless there is just one answer. */
const char *debug_member_name(LLVMModuleRef module, const char *type, uint64_t size,
                              uint64_t offset, size_t *length);

/* A statement that a variable has some value from here on, or lives at some address. */
typedef struct {
    LLVMDbgRecordRef record;
    LLVMMetadataRef variable;
    LLVMValueRef value;
    bool is_address;
} DebugRecord;
void debug_each_record(LLVMValueRef function, void (*visit)(void *context, DebugRecord record),
                       void *context);

/* A width of zero leaves a real as it is. */
typedef struct {
    unsigned width;
    int fraction;
    bool is_unsigned;
    unsigned packing; /* by which the sizes and offsets around it have been divided; or zero */
} DebugFixedType;
typedef DebugFixedType DebugTypeChooser(void *context, uint64_t offset);

/* Gives the reals in a variable, or in what it points to, fixed-point types. The offsets are those
 * in the first element of every array. */
void debug_retype(LLVMModuleRef module, LLVMMetadataRef variable, bool is_through_pointer,
                  DebugTypeChooser *choose, void *context);

/* The variable is now this integer, extended to 64 bits and shifted left; or unknown, if null. */
void debug_set_value(LLVMDbgRecordRef record, LLVMValueRef value, bool is_unsigned, int shift);

/* Leaves only source locations, which reach the object file only with `emits_lines`. */
void debug_keep_locations(LLVMModuleRef module, bool emits_lines);

LLVM_C_EXTERN_C_END
