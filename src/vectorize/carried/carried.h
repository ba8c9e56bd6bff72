/* Shared by the files that classify what a loop carries from one iteration to the next. */
#pragma once

#include "vectorize/pass/pass.h"

/* One header phi, and everything in an iteration that is computed from it. */
typedef struct {
    Plan *plan;
    const Request *request;
    unsigned index; /* in the plan's `carried` */
    Inst *start;    /* its `carried` instruction */
    Inst *carry;
    InstVec *users;     /* of every instruction, by id */
    InstVec members;    /* what depends on `start`, itself included */
    bool *is_member;    /* by id */
    bool steers_branch; /* some member is a condition */
} Chain;

static inline Carried *carried_of(const Chain *chain) {
    return &chain->plan->carried.items[chain->index];
}

/* Each of these rewrites the plan and returns true if the chain is of its kind. */
bool make_reduction(Chain *chain);
bool make_declared_reduction(Chain *chain);
bool make_choice(Chain *chain);
bool make_packing(Chain *chain);
bool make_reload(Chain *chain);
bool make_recurrence(Chain *chain);
bool make_scan(Chain *chain);
bool make_ranking(Chain *chain);
bool make_ordered_sum(Chain *chain);

/* Removes the chain's `last`s, for when the value after the loop comes from combining the lanes. */
void drop_last_values(const Chain *chain);

/* Adds a carried iteration number, which starts at 0. `now` is the current one, counted from 1. */
unsigned new_chooser(Plan *plan, Inst **now);

/* How `inst` folds a new value into `running`, which is one of its operands; or COMBINE_NONE. */
Combiner combiner_of(const Inst *inst, const Inst *running);
bool may_reassociate(const Request *request, const Inst *inst, Combiner combiner);
