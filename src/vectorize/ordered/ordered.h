/* Loops whose effects must happen in order, but whose tests and arithmetic need not (split.h). */
#pragma once

#include "vectorize/ordered/divide.h"
#include "vectorize/ordered/estimate.h"

typedef struct {
    Way way;
    SplitTerms terms; /* with no least trips if the loop is not to be split */
} SplitChoice;

/* Tries each way on a copy of the function. `copied` counts the instructions in all such copies. */
SplitChoice choose_split(Analyses *analyses, IrLoop *loop, const Request *request,
                         unsigned *copied);

/* Leaves the function's analyses valid, but new. */
Built split_loop(Analyses *analyses, IrLoop *loop, SplitChoice choice);

/* LLVM's vectorizer does not ask whether traps are on, so it gets no loop that a split has made. */
bool is_back_of_split(const IrLoop *loop);
void keep_back_from_llvm(IrLoop *loop);
