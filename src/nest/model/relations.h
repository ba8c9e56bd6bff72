/* The model's sets of instances, for isl. A set's dimensions are the counters of one nest of loops,
 * or of two side by side. isl returns null once its budget is spent, and passes null on. */
#pragma once

#include "nest/model/model.h"

#include <isl/aff.h>
#include <isl/set.h>

typedef struct Polyhedra {
    isl_ctx *context;
    isl_space *space;     /* of the parameters, whose ids point at the entries of `parameters` */
    isl_set *assumed;     /* what the guard ensures of them */
    unsigned *parameters; /* their symbols */
    unsigned parameter_count;
    VEC(isl_set *) kept;
} Polyhedra;

/* Every symbol in a fact or a subscript must exist by now. */
void open_polyhedra(Model *model);
void close_polyhedra(Model *model);
bool is_over_budget(const Model *model);

/* The set is freed by close_polyhedra. */
isl_set *keep_set(Model *model, isl_set *set);

/* In these, the counters start at dimension `offset` of `dimensions`. */
typedef struct {
    unsigned dimensions, offset;
} Frame;
isl_aff *affine_in(Model *model, Frame frame, Polynomial a);
isl_set *set_of_facts(Model *model, Frame frame, Facts facts);

/* Frames for the pairs of an instance at `a` and one at `b`. */
typedef struct {
    Frame first, second;
} PairFrames;
PairFrames frames_of_pair(const SourceLoop *a, const SourceLoop *b);

/* These all take their sets. An error counts as a set that has points. */
bool is_surely_empty(isl_set *set);
isl_set *where_zero(isl_set *set, isl_aff *a);
isl_set *where_negative(isl_set *set, isl_aff *a);

/* The pairs of instances in which two sites of one array touch the same element. */
isl_set *where_sites_meet(Model *model, PairFrames frames, const Site *first, const Site *second);

/* Of those pairs, the ones in the same iteration of a loop and of all around it. */
isl_set *where_in_step(isl_set *pairs, PairFrames frames, const SourceLoop *loop);

/* The ones whose first instance, at `a`, comes before the second, at `b`, in the source. */
isl_set *where_earlier(isl_set *pairs, PairFrames frames, Point a, Point b);

static inline PairFrames swapped(PairFrames frames) {
    return (PairFrames){frames.second, frames.first};
}
