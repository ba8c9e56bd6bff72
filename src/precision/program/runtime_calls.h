/* Calls to runtime/, whose bitcode is part of the plugin. */
#pragma once

#include "precision/program/program.h"

/* Calls a function of runtime/kernels.h. */
LLVMValueRef emit_runtime_call(const Program *program, const char *name, LLVMTypeRef result,
                               const LLVMValueRef *arguments, unsigned count);

/* Copies into the module the functions that have been called so. */
void link_runtime(const Program *program);

/* Adds text that printf prints as it is. */
void append_literal(Text *format, const char *text);
