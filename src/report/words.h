/* LLVM's values, in the user's own terms. The words come from the source file, at the values' debug
 * locations, so they are there in the linker and for Fortran as well. */
#pragma once

#include "report/sources.h"

/* `a[i]`, in backquotes; failing that, "the load at (3, 9)". Never null. */
const char *words_for_access(Arena *arena, LLVMValueRef access);

/* The expression alone, or null. */
const char *source_of_access(Arena *arena, LLVMValueRef access);

/* `sum`, for a value that is assigned to it; failing that, "the value computed at (3, 9)". */
const char *words_for_variable(Arena *arena, LLVMValueRef value);

/* "the call to `f`" */
const char *words_for_call(Arena *arena, LLVMValueRef call);

/* "n > 0", or its opposite unless `holds`; null if the user's terms are lost. */
const char *words_for_condition(Arena *arena, LLVMValueRef condition, bool holds);

/* "mode", for the operand of a switch; or null. */
const char *words_for_value(Arena *arena, LLVMValueRef value);

/* Parameters lose their names when their allocas go, so this must see the function before that. */
void remember_parameter_names(LLVMValueRef function);

const char *demangled(Arena *arena, const char *symbol);
