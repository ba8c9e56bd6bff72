/* Shared by the files that find a ranking, prove it and rewrite it. */
#pragma once

#include "vectorize/carried/carried.h"

/* A carried value that takes part. */
typedef struct {
    Inst *start, *carry;
    Inst *taken;    /* once proved: what a win puts in it, */
    bool is_varied; /* unless that is one of several values */
} Entrant;

/* Carried values that change together, when a candidate beats the best so far. */
typedef struct {
    Chain chain; /* of them all, and of what their branches choose. Its members are in order */
    VEC(Entrant) entrants;
    const Entrant *key;     /* the one that is compared; null if the first candidate stays */
    const Entrant *witness; /* one that is replaced by every win, and by nothing else; or null */
    Inst *flag;             /* a carried condition, or a test of an entrant; or null */
    InstVec candidates;     /* from outside, that are compared */
    InstVec conditions;     /* from outside */
    bool is_signed, has_nans;
    bool always_counts; /* once proved: no condition keeps a candidate out */
} Contest;

/* With the chain's value as its key. False if anything but the entrants sees the best so far. */
bool find_contest(const Chain *chain, Contest *contest);

bool is_candidate(const Contest *contest, const Inst *value);

/* The order of the block where the ways from a branch have met again. */
unsigned end_of_arms(const Plan *plan, const Block *branch);

/* Whether the iterations, in any order, find the best candidate by some ranking. */
bool prove_ranking(Contest *contest, Ranking *ranking);

/* Whether only NaNs and constants decide a compare. */
static inline bool tests_for_nans(const Inst *inst) {
    return inst->op == OP_FCMP && (inst->detail == LLVMRealORD || inst->detail == LLVMRealUNO);
}
