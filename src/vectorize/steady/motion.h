/* Integers and pointers that move by a constant step most of the time.
 *
 *     a[(i + h) % n]     a[i > 0 ? i - 1 : n - 1]     if (++p == m) p = 0     b->data[b->at++]
 *
 * A segment is a run of iterations in which each such value is `first + step * t`. This finds the
 * steps, of an innermost loop as LLVM has it; length.h finds out how long they last. */
#pragma once

#include "depend/loops.h"
#include "support/map.h"

#include <llvm-c/Target.h>

typedef struct {
    int64_t step;
    bool is_assumed;  /* it moves so in a segment only */
    bool is_unsteady; /* and sooner or later will jump, or lives in memory */
    bool wraps;       /* by a remainder or a select */
    unsigned arm;     /* of a select between unequal steps: the operand that is assumed; or 0 */
} Motion;

/* Memory at a fixed address, which every iteration loads and may then store. */
typedef struct {
    LLVMValueRef load;   /* the first */
    LLVMValueRef stored; /* what an iteration leaves there, or null */
    LLVMValueRef store;  /* that does so */
    ValueVec intruders;  /* other accesses, which must stay clear of it */
    bool is_unseen;      /* those include all the loads that might read it */
} Cell;

typedef struct {
    Arena *arena;
    Analyses *analyses;
    IrLoop *loop;
    Evolution *evolution;
    LLVMTargetDataRef layout;

    ValueVec roots; /* what addresses are made from, and the condition of the loop's exit */
    Map motions;    /* a value to its Motion, if it has one */
    Map cells;      /* an address to its Cell */
    Map forwarded;  /* a load from a cell to what the same iteration has stored there */
    unsigned budget;
} Motions;

/* Null unless the loop's end and an unsteady address can be told in this way. */
Motions *find_motions(Arena *arena, Analyses *analyses, IrLoop *loop);

/* Null for a value that does not move so. */
const Motion *motion_of(Motions *motions, LLVMValueRef value);

/* The masks and remainders whose second operand is fixed, if nothing else ends a segment. */
ValueVec periodic_values(Motions *motions);

/* For a minimum, a maximum, a saturating difference or a magnitude: how the operand that moves must
 * compare with the other, or with zero, for the result to move with it. 0 for anything else. */
LLVMIntPredicate keeping_predicate(LLVMValueRef inst);
