/* LLVM's utilities for rewriting whole functions and modules. */
#pragma once

#include "bridge/passes.h"

#include <stddef.h>

LLVM_C_EXTERN_C_BEGIN

/* A copy in the same module, with internal linkage. */
LLVMValueRef ir_clone_function(LLVMValueRef function);

/* Moves the name, attributes and body to a new function with as many parameters. The body goes on
 * using the old parameters, and the caller erases the old function once it has replaced them. */
LLVMValueRef ir_move_function(LLVMValueRef function, LLVMTypeRef type);

/* Drops the attributes of a function that its parameter and result types rule out. */
void ir_drop_unfit_attributes(LLVMValueRef function);

/* Makes a call go to a function with other parameter types. The operands are the caller's to
 * replace. */
void ir_retarget_call(LLVMValueRef call, LLVMValueRef function);

/* All that suits the new call's types, and the calling convention. */
void ir_copy_call_attributes(LLVMValueRef to, LLVMValueRef from);

/* Leaves one of each set of functions that are the same. */
void ir_merge_functions(const LLVMValueRef *functions, unsigned count);

/* Gives a global variable a new initializer, of any type. */
void ir_replace_initializer(LLVMValueRef global, LLVMValueRef initializer);

/* Has a function of no arguments called when the program exits. */
void ir_run_at_exit(LLVMValueRef function);

/* Copies in, as internal, the functions of a portable library that the module declares. */
void ir_link_library(LLVMModuleRef module, const void *bitcode, size_t length);

LLVM_C_EXTERN_C_END
