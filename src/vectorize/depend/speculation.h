/* Values that a nest loads as it goes, but that Weft needs before it starts. */
#pragma once

#include "depend/nest.h"
#include "plan/plan.h"

typedef struct {
    ValueVec held;      /* loads that were done ahead: no store may change what they read */
    LLVMValueRef holds; /* an i1 that must be true as well; or null */
    TableVec tables;
    struct Prelude *prelude;
} Speculation;

/* descriptors.c: a run-time stride that is likely to be `bytes`, and one use of it. */
typedef struct {
    LLVMValueRef load, product;
    unsigned bytes;
} Stride;
typedef VEC(Stride) StrideVec;
StrideVec find_descriptor_strides(Arena *arena, Evolution *evolution, IrLoop *loop);

/* Changes the IR for the time being, and takes `strides` to be what they are likely to be. Null,
 * with nothing changed, if there is nothing to assume. */
Speculation *speculate(Arena *arena, Analyses *analyses, IrLoop *loop, StrideVec strides);

/* The rest accept null. This one says whether a value of the loop is then the same throughout. */
bool speculation_fixes(const Speculation *speculation, LLVMValueRef value);

/* Gives the loop its own loads back. Plans made so far still use those ahead of it. */
void speculation_restore_loop(Speculation *speculation);
void speculation_resume(Speculation *speculation); /* to make more such plans */

/* Also erases those, unless emitted code has come to use them. */
void speculation_end(Speculation *speculation);
