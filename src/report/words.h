/* LLVM's values, in the user's own terms. The words come from the source file, at the values' debug
 * locations, so they are there in the linker and for Fortran as well. */
#pragma once

#include "bridge/loops.h"
#include "report/sources.h"

/* `a[i]`, in backquotes; failing that, "the load at (3, 9)". Never null. */
const char *words_for_access(Arena *arena, LLVMValueRef access);

/* The expression alone, or null. */
const char *source_of_access(Arena *arena, LLVMValueRef access);

/* `sum`, for a value that is assigned to it; failing that, "the value computed at (3, 9)". */
const char *words_for_variable(Arena *arena, LLVMValueRef value);

/* The name alone, or null. */
const char *source_of_variable(Arena *arena, LLVMValueRef value);

/* "(3, 9)", or "vector.h (3, 9)" outside the file that is being compiled; null if it has none. */
const char *words_for_place(Arena *arena, LLVMValueRef value);

/* Adds it unless it is there. */
void add_new_word(Arena *arena, StringVec *words, const char *word);

/* "a, b or c" */
const char *words_for_list(Arena *arena, StringVec words, const char *conjunction);

/* What the user could put before a loop. */
typedef enum {
    LOOP_IS_IMPLIED, /* nothing: it is a macro's, a library's, or made of `goto` or array syntax */
    LOOP_IS_WRITTEN_OUT, /* a pragma */
    LOOP_IS_COUNTED,     /* an OpenMP directive too */
} LoopForm;
LoopForm loop_form(const IrLoop *loop);

/* `i`, without backquotes, for `for (int i = 0; ...)` or `do i = 1, n`; or null. */
const char *name_of_counter(Arena *arena, const IrLoop *loop);

/* The callee's name, as the user knows it; null for a call through a pointer. */
const char *name_of_callee(Arena *arena, LLVMValueRef call);

/* "the call to `f`" */
const char *words_for_call(Arena *arena, LLVMValueRef call);

/* "n > 0", or its opposite unless `holds`; null if the user's terms are lost. */
const char *words_for_condition(Arena *arena, LLVMValueRef condition, bool holds);

/* "mode", for the operand of a switch; or null. */
const char *words_for_value(Arena *arena, LLVMValueRef value);

/* Parameters lose their names when their allocas go, so this must see the function before that. */
void remember_parameter_names(LLVMValueRef function);

const char *demangled(Arena *arena, const char *symbol);
