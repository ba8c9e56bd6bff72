/* Which instances must stay in their order: any two that touch one element, if either writes it. */
#pragma once

#include "nest/order/schedule.h"

typedef struct {
    Model *model;
    const Array *only; /* if set, no other array counts */
    isl_set **between; /* for each pair of statements, once asked for */
    bool *is_known;
} Graph;

/* A graph is valid until a temporary changes its shape. */
Graph new_graph(Model *model, const Array *only);

static inline PairFrames frames_of_pieces(const Piece *from, const Piece *to) {
    return frames_of_pair(loop_of(from), loop_of(to));
}

/* The pairs that go from one piece to another within one iteration of the first `depth` levels. The
 * caller owns the set. False if there plainly are none. */
bool find_open_pairs(Graph *graph, const Piece *from, const Piece *to, unsigned depth,
                     isl_set **pairs);
bool has_open_pairs(Graph *graph, const Piece *from, const Piece *to, unsigned depth);

/* The pairs in which two sites meet, in either order, within one such iteration. */
isl_set *open_meetings(Model *model, const Piece *first, const Site *a, const Piece *second,
                       const Site *b, unsigned depth);

/* How far a pair's second instance is ahead of its first, in these two coordinates. */
isl_aff *distance_between(Model *model, PairFrames frames, Level from, Level to);

/* The least such distance of open pairs: INT64_MAX if there are none, INT64_MIN if it is unbounded.
 */
int64_t least_distance(Graph *graph, const Piece *from, const Piece *to, unsigned depth,
                       Level from_level, Level to_level);

/* Whether a pair goes from one iteration of the loop at this depth to a later one. */
bool is_carried_between(Graph *graph, const Piece *from, const Piece *to, unsigned depth);
bool is_carried(Graph *graph, Schedule schedule, Span span, unsigned depth);

/* Numbers the strongly connected components of a loop's pieces, in an order in which they can run.
 * With `ties_temporaries`, pieces that share a temporary are in one. */
unsigned *find_components(Graph *graph, Schedule schedule, Span span, unsigned depth,
                          bool ties_temporaries);
