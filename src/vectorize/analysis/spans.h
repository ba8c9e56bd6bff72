/* Tests at run time that speak for a whole span: all lanes of a vector, or all trips of a loop.
 *
 * What moves by a fixed step is known from its two ends. So is an ordered compare of it, and so are
 * the operations that can only lose distance, never gain it:
 *
 *     a[(unsigned)(i + k)]     a[(i + k) & 255]     a[min(i + 1, last)]     a[(i + 1) % n]
 *
 * If the ends are as far apart as they would be without it, all between are in place too. */
#pragma once

#include "vectorize/analysis/rebuild.h"

typedef struct {
    Rebuilder at; /* where tests are built. With no loop, the span is that of the lanes */
    Inst *back_edges, *is_bounded; /* of the loop, at most, as long as the second is true */
    Map ends;
    unsigned depth;
} Span;

Span span_of_lanes(Builder b);

/* Tests go at the end of the preheader. False if the loop has no counted exit. */
bool find_span_of_trips(Span *span, Plan *plan, const Region *loop);

/* A value goes from `first` to `last` by `stride`, as long as `holds` is true. */
typedef struct {
    Inst *first, *last;
    int64_t stride;
    Inst *holds; /* poison if the value is */
} Ends;

/* These return null if they cannot, and then leave only dead code. */
const Ends *find_ends(Span *span, Inst *value);

/* A uniform test that is true only if `condition` is throughout, and nearly always then. */
Inst *build_holds_throughout(Span *span, Inst *condition);
