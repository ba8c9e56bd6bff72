/* Scalar copies of a search's iterations, which its counts must cover unless they test counters. */
#pragma once

#include "search/search.h"

typedef struct {
    Arena *arena;
    const Search *search;
    LLVMBuilderRef builder;
    LLVMBasicBlockRef preheader; /* of the loop, which is isolated */
    LLVMBasicBlockRef successor; /* new blocks are laid out ahead of this one */
    unsigned mark_kind;          /* of the metadata that ties a branch to its loop's report */
    bool tests_counters;         /* so that the iteration may be any, even the last */
} Stepper;

/* One iteration that leaves by the loop's own exits. `phis` has the value of each header phi, and
 * gets the next. The builder ends up where the next iteration starts. */
void build_step(const Stepper *s, Map *phis);

/* Goes to `stop` if that iteration would leave, and has no other effect. */
void build_probe(const Stepper *s, LLVMValueRef iteration, LLVMBasicBlockRef stop);

/* A value that follows from the counters, in any iteration. */
LLVMValueRef build_value(const Stepper *s, LLVMValueRef value, LLVMValueRef iteration);

/* An echo, as an iteration starts; and the stores of one that has finished. */
LLVMValueRef build_echo(const Stepper *s, LLVMValueRef phi, LLVMValueRef iteration);
void build_stores(const Stepper *s, LLVMValueRef iteration);
