/* How small a real can be without being zero. */
#pragma once

#include "precision/program/flow.h"

typedef struct {
    double grid;  /* a power of two that divides every value; zero if none is known */
    double least; /* magnitude but zero; zero if none is known */
    /* It is small only when larger terms cancel, and then floating point has few bits of it too. */
    bool is_difference;
    bool may_be_nan; /* or infinite */
} Grain;

/* By node, from the ranges of the latest analysis. */
const Grain *find_grains(const Program *program);

/* Whether the terms of a sum may have opposite signs. */
bool may_cancel(const Node *sum);

static inline void raise_demand(Demand *demand, Demand other) {
    int wanted = demand->cause && demand->wanted > other.wanted ? demand->wanted : other.wanted;
    if (!demand->cause || other.required > demand->required)
        *demand = other;
    demand->wanted = wanted;
}

static inline void keep_floating(Node *node, const Node *cause, Purpose purpose) {
    raise_demand(&node->demand, (Demand){cause, purpose, NO_FORMAT_WILL_DO, NO_FORMAT_WILL_DO});
}

/* comparisons.c */
bool is_continuous(const Node *compare);
bool tests_for_denormal(const Node *compare); /* x < FLT_MIN or the like: in fixed point, x <= 0 */

/* ties.c */
void keep_ties(Program *program, const Grain *grains);
