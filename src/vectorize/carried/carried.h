/* Shared by the files that classify what a loop carries from one iteration to the next. */
#pragma once

#include "vectorize/analysis/widths.h"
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
    unsigned known_ids; /* that covers no later instruction */
    bool steers_branch; /* some member is a condition */
} Chain;

static inline Carried *carried_of(const Chain *chain) {
    return &chain->plan->carried.items[chain->index];
}

static inline bool is_in_chain(const Chain *chain, const Inst *inst) {
    return inst->id < chain->known_ids && chain->is_member[inst->id];
}

/* The `carried` in the entry block, or the `carry` in the exit block, of a value; or null. */
static inline Inst *find_state(Block *block, Op op, unsigned index) {
    each_inst (inst, block)
        if (inst->op == op && inst->detail == index)
            return inst;
    return NULL;
}

/* `users` need cover only what depends on the value. `start` is null if nothing does. */
Chain trace_chain(Plan *plan, const Request *request, unsigned index, InstVec *users);

/* What its phi is ahead of the loop; null if there are several such values. */
LLVMValueRef value_before_loop(const Chain *chain);

/* Each of these rewrites the plan and returns true if the chain is of its kind. */
bool make_reduction(Chain *chain);
bool make_declared_reduction(Chain *chain);
bool make_saturating_sum(Chain *chain);
bool make_clamped_sum(Chain *chain);
bool make_choice(Chain *chain);
bool make_packing(Chain *chain);
bool make_reload(Chain *chain);
bool make_recurrence(Chain *chain);
bool make_scan(Chain *chain);
bool make_sequence(Chain *chain);
bool make_ranking(Chain *chain);
bool make_ordered_sum(Chain *chain);
bool spell_out_extremes(Chain *chain); /* for make_ranking to try again */

/* Removes the chain's `last`s, for when the value after the loop comes from combining the lanes. */
void drop_last_values(const Chain *chain);

/* Whether a member only hands on one of its operands, chosen by something outside the chain. */
bool is_passage(const Chain *chain, const Inst *member);

/* The one member that `step` builds on, or null if it has several. */
Inst *running_operand(const Chain *chain, const Inst *step);

/* If the way from the start to `end` folds in terms by one operation: that, and all of the terms
 * as one, which is narrower than `end` if only its low bits count. Otherwise COMBINE_NONE and null.
 */
Combiner combiner_up_to(const Chain *chain, Inst *end);
Inst *build_gain(const Chain *chain, Inst *end);
bool carries_all_bits(const Chain *chain);

/* The carry itself, or the use of the final value after the loop. */
bool is_result(const Chain *chain, const Inst *member);

/* Whether it matters to a phi which of the blocks from `first` on it is reached from. */
bool tells_apart(const Inst *phi, unsigned first);

/* Copies the selects and phis that lead to `end`, with `kept` for `start`, and `replaced` for all
 * else. */
Inst *build_shadow(const Chain *chain, Inst *start, Inst *end, Inst *kept, Inst *replaced);

/* Adds a carried date, which becomes `now` whenever a value is replaced. Returns its index. */
unsigned add_chooser(const Chain *chain, Inst *start, Inst *carry, Inst *now);
Inst *build_date(Plan *plan, unsigned bits);

/* The LLVM value to compute after the loop in place of keeping `value`, which may be null. */
LLVMValueRef source_of(const Plan *plan, const Inst *value);

static inline bool is_integer_extreme(const Inst *inst) {
    return is_intrinsic(inst, "llvm.smin") || is_intrinsic(inst, "llvm.smax") ||
           is_intrinsic(inst, "llvm.umin") || is_intrinsic(inst, "llvm.umax");
}

static inline bool is_signed_extreme(Combiner combiner) {
    return combiner == COMBINE_SMIN || combiner == COMBINE_SMAX;
}

static inline bool is_integer_maximum(Combiner combiner) {
    return combiner == COMBINE_SMAX || combiner == COMBINE_UMAX;
}

/* How `inst` folds a new value into `running`, which is one of its operands; or COMBINE_NONE. */
Combiner combiner_of(const Inst *inst, const Inst *running);
bool may_reassociate(const Request *request, const Inst *inst, Combiner combiner);
