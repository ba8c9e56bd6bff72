/* With no directive, a loop is vectorized only if that beats every other way to run its nest. */
#pragma once

#include "vectorize/judge/verdict.h"

/* The Rival that each loop of a function is, by header, as far as it has been needed. */
typedef struct {
    Arena *arena;
    Analyses *analyses;
    Map rivals;
    bool has_stale_evolution; /* it has seen IR that was changed since */
} Contest;

/* Whether Weft looks at a loop that no directive asks it to. */
bool may_take_unasked(IrLoop *loop);

/* How much faster than scalar code such a loop must be. */
double required_gain(const Plan *plan);

/* How much faster a loop would be as vectors, be they Weft's or LLVM's. */
double gain_of(Contest *contest, IrLoop *loop);

/* Cycles for one iteration of a loop that stays scalar, while those inside do the best they can. */
double cost_of_rival(Contest *contest, const Verdict *verdict);

/* Refuses the verdict's plan unless it wins. */
void hold_contest(Contest *contest, Verdict *verdict);

/* join_rows.c: lets a loop run on through the iterations of the one around it, if it can. */
bool join_rows(Contest *contest, IrLoop *loop, bool takes_unasked);

/* jam.c: sets the verdict's jam if one is legal and gains enough. */
void consider_jam(Contest *contest, Verdict *verdict);

/* Takes back what was assumed in judging a loop and its rivals, once it is emitted or refused. */
void end_contest(Contest *contest, const Verdict *verdict);
