/* How small a real can be without being zero. */
#pragma once

#include "precision/flow.h"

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

/* demands.c and ties.c */
void keep_floating(Node *node, const Node *cause, Purpose purpose);
bool is_continuous(const Node *compare);
bool tests_for_denormal(const Node *compare); /* x < FLT_MIN or the like: in fixed point, x <= 0 */
void keep_ties(Program *program, const Grain *grains);
