/* The one place where code gets a second version, for when some conditions hold at run time. */
#pragma once

#include "plan/builder.h"
#include "plan/flow.h"

enum { TYPICAL_LANES = 16 };

/* An offer on a stretch of a linear plan. A whole loop runs from its preheader to its latch. */
typedef struct {
    Block *first;
    Inst *start; /* in that block, after any of the conditions; null for its branch */
    Block *last;
    InstVec conditions; /* the copy takes these to be true, in all lanes and trips */
    double chance;      /* that they are */
    double saving;      /* instructions on each entry, by what the caller will do to the copy */
    bool passes_guard;  /* they imply that the guard ahead of the stretch finds a lane on */
    Map *versioned;     /* if not null, gets the blocks of both versions */
} Offer;

static inline Offer offer_of_loop(const Region *loop) {
    return (Offer){.first = loop->preheader, .last = loop->latch};
}

/* Takes the offer if the conditions can be tested at its start, if that pays, and if the plan's
 * budget for copies allows. Returns the copy's blocks, with the plan's flow and shapes up to date;
 * or none, having left only dead code. */
BlockVec add_version(Plan *plan, const Offer *offer);

/* Whether add_version could test a mask with scalar code. A strided value meets or passes a uniform
 * one in one vector at most, so such a mask is full for nearly all vectors, or for none. */
bool is_coherent(Plan *plan, Block *block, Inst *mask);

/* Before there are masks: puts accesses under a branch ahead of `first`, and returns the copies
 * that run if the uniform `condition` has the `likely` outcome. The flow must be normalized again.
 */
InstVec add_version_of_accesses(Plan *plan, Inst *first, InstVec accesses, Inst *condition,
                                bool likely, double chance);
