/* What flang's type tags say. They name no types but variables, in a tree for each procedure:
 *
 *     root - any access - descriptor member
 *                       - any data access - dummy arg data - one for each dummy argument
 *                                         - global data, allocated data, ... - likewise
 *
 * Dummy arguments are apart only within one call, and a tag cannot say which call it is from. */
#pragma once

#include "bridge/passes.h"

/* Such a tag keeps a store apart from earlier accesses too, as a type does not. */
bool is_tagged_by_variable(LLVMValueRef access);

/* Whether it is a load or a store whose tag has this name. */
bool is_tagged_as(LLVMValueRef access, const char *name);

/* Comes before any inlining. Notes which tags are each procedure's own, and says again in alias
 * scopes, which inlining does keep to one call, that its arguments are apart. */
extern const IrPass pass_scope_arguments;

/* Whether that pass has found any. */
bool has_variable_tags(LLVMModuleRef module);

/* Must follow inlining: the tags of other procedures' arguments become those of any data. */
void widen_inlined_tags(LLVMValueRef function);
