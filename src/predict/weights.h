/* Turn the model's answers into what LLVM takes from a profile. */
#pragma once

#include "predict/branches.h"

/* A branch that has weights keeps them. */
void write_weights(Arena *arena, Analyses *analyses, const Branches *all, const float *chances,
                   bool is_final);

/* Removes the weights of a function, but for those that stem from __builtin_expect or the like. */
void forget_guessed_weights(Arena *arena, Analyses *analyses, LLVMValueRef function);

/* Estimates how often each accepted function is called, from the weights of its callers. */
void write_entry_counts(Arena *arena, LLVMModuleRef module, Analyses *analyses,
                        FunctionFilter *accepts);
