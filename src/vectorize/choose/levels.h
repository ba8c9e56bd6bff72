/* With no directive, a loop is vectorized only if that beats every other level of its nest. */
#pragma once

#include "vectorize/judge/verdict.h"

/* Over any other way to compile a loop, since an estimate may be wrong. */
static const double REQUIRED_GAIN = 1.25;

/* The LevelGain of each loop of a function, by header, as far as it has been needed. */
typedef struct {
    Arena *arena;
    Analyses *analyses;
    Map gains;
} Levels;

/* Under a directive or with a forced lane count, every loop that can be vectorized is. */
static inline bool has_choice(const Request *request) {
    return (!is_directed(request) || request->is_optional) && request->options.vector_lanes < 2;
}

/* How much faster than scalar code such a loop must be. */
double required_gain(const Plan *plan);

/* How much faster a loop would be as vectors, be they Weft's or LLVM's. */
double gain_of(Levels *levels, IrLoop *loop);

/* Cycles for one iteration of a loop that stays scalar, while those inside do the best they can. */
double cost_with_inner_vectors(Levels *levels, const Verdict *verdict);

/* Refuses the verdict's plan unless its loop is the best level. */
void compare_levels(Levels *levels, Verdict *verdict);
