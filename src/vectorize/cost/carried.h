/* What the carried values of a plan ask of the stages that run it. */
#pragma once

#include "vectorize/cost/prices.h"

/* How a tally is kept. */
typedef struct {
    unsigned register_bits, pieces; /* that one part of its terms falls into */
    unsigned sum_bits;              /* of a lane of partial sums */
    unsigned accumulators;
    bool uses_dot;   /* one instruction multiplies bytes and adds them to the accumulator */
    bool has_excess; /* which it can do only to other numbers, so that a correction is due */
    bool is_split;   /* the partial sums are so large that their upper halves are added apart */
    uint64_t most_terms;
} TallyPlan;

TallyPlan plan_tally(const Plan *plan, Carried carried, Layout layout);
Price price_of_tally(const Model *model, const Inst *tally);
Price price_of_clamped_fold(const Model *model, const Inst *fold);
Price price_of_sequence(const Model *model, const Inst *inst);
Price price_of_scan(const Model *model, const Inst *scan);

/* Narrow dates and tallies would overflow, so a stage runs in legs, and settles them after each.
 * This is the most iterations in a leg, in whole vectors; or 0 if one leg will always do. */
uint64_t longest_leg(const Plan *plan, Layout layout);

/* To combine the lanes, at the end of a leg. */
double cycles_to_settle(const Plan *plan, Layout layout);

/* A last vector that overlaps runs some iterations a second time. That is no matter to a minimum,
 * and a sum can leave those lanes out; but what flows from lane to lane forbids it. */
bool allows_overlap(Carried carried);
bool counts_repeats(Carried carried);
double cycles_to_skip_repeats(Plan *plan, Layout layout);
