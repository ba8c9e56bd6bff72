/* The flow of numbers. A node's `sources` are the numbers that it is computed or copied from: not
 * an address, nor the condition of a select. Its `readers` are the reverse. */
#pragma once

#include "precision/program/program.h"

void build_flow(Program *program);

/* Numbers that are all computed from each other. */
struct Cycle {
    NodeVec members;
};

static inline bool is_contents(const Node *node) {
    return node->op == OP_PHI && !node->block;
}

static inline bool share_cycle(const Node *a, const Node *b) {
    return a->cycle && a->cycle == b->cycle;
}

/* In the latest analysis. For a comparison, a cast to an integer or a store, that of the operands.
 */
Bounds range_of(const Node *node);

bool is_move(const Node *node); /* its value is that of one of its sources */
bool is_sum(const Node *node);  /* or a difference */
bool comes_from_outside(const Node *node);
Node *stripped_of_copies(Node *node);

/* Whether two operands spell the same thing, as those of x != x and a[i] * a[i] do. */
bool is_same_expression(const Node *a, const Node *b);

/* A guess at how often the node runs in one call of its entry point. */
double frequency_of(const Node *node);

/* Adds to a set, which is by node, all that its members are computed from. */
void flood_sources(const Program *program, bool *is_reached);

/* First in, first out. A node that is waiting already is not added again. */
typedef struct {
    Arena *arena;
    NodeVec nodes;
    unsigned taken;
    bool *is_waiting;
} Worklist;

Worklist worklist_new(const Program *program);
void worklist_add(Worklist *list, Node *node);
Node *worklist_next(Worklist *list); /* null when it is empty */
