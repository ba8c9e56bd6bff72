/* The state of building a split loop ahead of the original, and the steps that have files of their
 * own. Values pass between blocks through stack slots, which LLVM promotes afterwards. */
#pragma once

#include "vectorize/emit/emitter.h"
#include "vectorize/ordered/split.h"

/* The bytes from `low` up to, but not including, `high`, as signed integers. */
typedef struct {
    LLVMValueRef low, high;
    LLVMValueRef first_low, first_high, step; /* in the round's first iteration; if it steps */
    LLVMValueRef is_known;
} Span;

/* What is built for an Extent. */
typedef struct {
    LLVMValueRef start, step; /* if it steps: in the loop's first iteration */
    LLVMValueRef least, most; /* if it is indexed: slots */
    Span span;                /* of loads: in this round, once the front has run */
} Bounds;

typedef struct {
    Emitter e;
    const Split *split;
    LLVMTypeRef wide;

    /* Ahead of the loop */
    Map held;           /* a fixed value to its copy */
    LLVMValueRef holds; /* whether all copies of each reloaded value agree */
    LLVMValueRef total; /* iterations that the rounds may run */
    Map steps;          /* of the inductions */
    Bounds *bounds;     /* by extent */

    /* At the start of a round */
    LLVMValueRef done; /* iterations */
    Map state;         /* each header phi to its value */
} Rounds;

static inline LLVMValueRef held_copy(const Rounds *r, LLVMValueRef value) {
    return map_get(&r->held, value) ?: value;
}

/* With no fact that was true only where, or in the iteration when, the original ran. */
LLVMValueRef emit_clone(Emitter *e, LLVMValueRef original);

/* held.c. Fills in what comes ahead of the loop, before the preheader's branch. False if scalar
 * evolution does not know the loop as well as it seemed to. */
bool emit_ahead_of_loop(Rounds *r, LLVMValueRef before);

/* How many iterations can run before a limit or a counted exit might be reached. */
LLVMValueRef emit_room(Rounds *r);

/* spans.c. Tests the hazards of the loads that steer, or of the others, for a round of `trips`
 * iterations of which the back runs `runs`. */
void emit_hazard_tests(Rounds *r, bool of_steering, LLVMValueRef trips, LLVMValueRef runs,
                       LLVMBasicBlockRef failed);
void emit_extremes_start(Rounds *r);
void emit_extremes_update(Rounds *r, unsigned extent, LLVMValueRef index);
LLVMValueRef emit_hits_a_load(Rounds *r, unsigned extent, LLVMValueRef pointer);
