/* The dependence graph of a nest, or of neighbouring nests.
 *
 * Its nodes are references. An edge joins any two that alias analysis cannot tell apart, if one
 * writes. There may be very many edges and most users stop early, so an edge is found, and its
 * distances are worked out, only when asked for. Values that travel in registers are not in it. */
#pragma once

#include "depend/distances.h"
#include "depend/overlap.h"

typedef struct {
    Nest *nest;
    ReferenceVec references; /* in an order in which one iteration can run them */
} DependenceGraph;

/* Of all that the nest reads and writes. A user may also list the references itself. */
DependenceGraph graph_of_nest(Nest *nest);

/* Users refuse a graph with more pairs than this, as going through them would take long. */
enum { MAX_PAIRS = 250000 };
bool is_too_large(const DependenceGraph *graph);

typedef struct {
    const Reference *first, *second; /* in the graph's order; they may be the same */
    bool differ_in_type;             /* so they meet only in memory that changes its type */
} Dependence;

/* Moves on to the next edge, or from a zeroed one to the first. False if there is none. */
bool next_dependence(const DependenceGraph *graph, Dependence *edge);

/* How many iterations of the root may run as the lanes of a vector, as far as this edge goes: each
 * reference for all lanes, before the next. Under 2 if none may. */
Proof lanes_allowed_by(Nest *nest, Dependence edge);

/* Whether the iterations of one of the nest's loops may run in any order, or at once, if what this
 * adds to `checks` holds. That is more than any number of lanes, which keep the order of the body.
 */
bool may_run_in_any_order(const DependenceGraph *graph, const IrLoop *loop, CheckVec *checks);
