#include "vectorize/ordered/estimate.h"

#include "vectorize/choose/levels.h"
#include "vectorize/judge/judge.h"
#include "vectorize/ordered/divide.h"
#include "vectorize/ordered/hazards.h"

#include <math.h>

/* All measured on Zen 3. An update is a load and a store at an address from the data. */
enum { MOST_TRIPS = 128, FEWEST_SKIPPED = 48, FEWEST_FOR_STRANDS = 64 };
static const double ROUND_CYCLES = 40, HAZARD_CYCLES = 1.5, GUARD_CYCLES = 0.75;
static const double UPDATE_CYCLES = 1.5, FLOAT_UPDATE_CYCLES = 3, BRANCH_CYCLES = 0.5;
/* What a branch that is hard to predict costs each iteration, at a low guess. */
static const double MISSED_CYCLES = 1.5, MOST_MISSED_CYCLES = 5;
static const double TOLERATED_LOSS = 1.2, SHARE_IF_SHORT = 0.4;
/* Of an iteration's time: what a short loop may count on saving, even if its branch is foreseen. */
static const double SURE_SHARE = 0.55;

Verdict judge_part(Arena *arena, Analyses *analyses, LLVMBasicBlockRef header,
                   const Request *request) {
    IrLoop *loop = ir_loop_of_block(analyses, header);
    Request own = read_request(loop);
    own.options = request->options;
    own.is_among_many = request->is_among_many;
    return judge_loop(arena, analyses, loop, own);
}

/* Counting and addressing are mostly free. */
static double cycles_of(const Split *split, const Slice *first, const Slice *second) {
    const Plan *plan = split->body.plan;
    double instructions = 1, updates = 0, branches = 0;
    vec_each (inst, split->body.insts) {
        if ((!runs_in(first, inst) && !runs_in(second, inst)) ||
            follows_inductions(&split->roles, inst))
            continue;
        instructions += ir_instruction_cost(plan->analyses, inst);
        branches +=
            LLVMIsATerminatorInst(inst) && node_of(&split->body, inst)->dominators == only(0)
                ? BRANCH_CYCLES
                : 0;
        if (may_collide(split, inst))
            updates += type_is_float(LLVMTypeOf(LLVMGetOperand(inst, 0))) ? FLOAT_UPDATE_CYCLES
                                                                          : UPDATE_CYCLES;
    }
    return fmax(updates, fmax(1, instructions / plan->machine.issue_rate) + branches);
}

Estimate count_instructions(const Split *split) {
    if (split->kind == SPLIT_STRANDS) {
        double whole = cycles_of(split, &split->strands.items[0], &split->strands.items[1]);
        return (Estimate){.quiet = whole, .whole = whole};
    }
    double guards = has_unknown_store(split) ? GUARD_CYCLES : 0;
    return (Estimate){
        .is_inner = ir_loop_parent(split->body.plan->loop),
        .quiet = cycles_of(split, &split->front, &split->front),
        .whole = cycles_of(split, &split->front, &split->back),
        .back = has_back(split) ? cycles_of(split, &split->back, &split->back) + guards : 0};
}

/* What the plan's estimate knows better than a count: calls, long latencies and inner loops. */
static double slow_part_of(const Verdict *verdict) {
    enum { ORDINARY_CYCLES = 3 };
    Levels levels = {verdict->plan->arena, verdict->plan->analyses, .gains = {0}};
    return cost_with_inner_vectors(&levels, verdict) - ORDINARY_CYCLES;
}

/* A back is a loop like any other, and may be vectorized, or split in its turn. */
static void weigh_back(Estimate *estimate, const Split *split, LLVMBasicBlockRef header,
                       const Request *request) {
    Plan *plan = split->body.plan;
    IrLoop *loop = ir_loop_of_block(plan->analyses, header);
    if (read_request(loop).is_forbidden || split->kind == SPLIT_BATCH)
        return;
    Split *again = split->kind == SPLIT_SKIP
                       ? divide_loop(read_whole_body(plan->arena, plan->analyses, loop), WAY_WHOLE)
                       : NULL;
    if (again && again->kind == SPLIT_QUEUE) {
        estimate->whole += MISSED_CYCLES;
        return;
    }
    Verdict verdict = judge_part(plan->arena, plan->analyses, header, request);
    if (is_refused(verdict.plan))
        return;
    estimate->whole = fmax(estimate->whole, slow_part_of(&verdict));
    estimate->back = verdict.candidates.items[0].cost;
}

/* A queue gains where the branch is hard to predict, and gives way where it would lose. A loop that
 * is inside another may well be short, and then has to gain much for what its round costs. */
static double saving_of_queue(const Estimate *estimate, SplitTerms *terms) {
    double most = estimate->is_inner ? SHARE_IF_SHORT : TOLERATED_LOSS;
    terms->yields_if_sparse = estimate->front > most * estimate->quiet;
    terms->yields_if_dense = estimate->front + estimate->back > most * estimate->whole;
    /* The longer a test takes, the later a miss comes to light. */
    double missed = fmin(MOST_MISSED_CYCLES, fmax(MISSED_CYCLES, 2 * (estimate->quiet - 1)));
    double saving = estimate->quiet + missed - estimate->front;
    return saving > MISSED_CYCLES / 2 ? saving : 0;
}

/* In one loop, some of the time that updates take hides other work. */
static double saving_of(const Split *split, Estimate *estimate) {
    static const double SHARE_NOT_HIDDEN = 0.75, GAIN_OF_BATCH = 1.15, GAIN_OF_SKIP = 1.45;
    bool is_batch = split->kind == SPLIT_BATCH;
    if (is_batch)
        estimate->whole =
            fmax(estimate->whole, estimate->quiet + SHARE_NOT_HIDDEN * estimate->back);
    double parts = estimate->front + estimate->back;
    return estimate->whole >= (is_batch ? GAIN_OF_BATCH : GAIN_OF_SKIP) * parts
               ? estimate->whole - parts
               : 0;
}

SplitTerms weigh_split(Estimate *estimate, const Split *split, Built built,
                       const Request *request) {
    Plan *plan = split->body.plan;
    SplitTerms terms = {0};
    Verdict front = judge_part(plan->arena, plan->analyses, built.front, request);
    estimate->obstacle = front.plan->refusal.reason;
    if (is_refused(front.plan))
        return terms;
    const Candidate *best = &front.candidates.items[0];
    estimate->front = best->cost;
    estimate->quiet = fmax(estimate->quiet, slow_part_of(&front));
    estimate->whole = fmax(estimate->whole, estimate->quiet);
    if (built.backs[0])
        weigh_back(estimate, split, built.backs[0], request);
    if (request->options.vector_lanes > 1)
        return (SplitTerms){.least_trips = FEWEST_SPLIT_TRIPS};

    double saving =
        split->kind == SPLIT_QUEUE ? saving_of_queue(estimate, &terms) : saving_of(split, estimate);
    bool is_doubtful = front.plan->regions.count > 0 &&
                       estimate->quiet < required_gain(front.plan) * estimate->front;
    if (saving <= 0 || is_doubtful)
        return (SplitTerms){0};
    /* The front is slower than the loop itself until it fills a vector. */
    unsigned least = split->kind == SPLIT_SKIP
                         ? FEWEST_SKIPPED
                         : lanes_of(best->stages[best->stage_count - 1].layout);
    double to_pay = fmin(MOST_TRIPS, (ROUND_CYCLES + HAZARD_CYCLES * split->hazards.count) /
                                         fmin(saving, SURE_SHARE * estimate->whole));
    terms.least_trips = (unsigned)fmax(fmax(least, FEWEST_SPLIT_TRIPS), to_pay);
    return terms;
}

double cycles_in_vectors(Arena *arena, Analyses *analyses, LLVMBasicBlockRef header,
                         const Request *request) {
    Verdict verdict = judge_part(arena, analyses, header, request);
    return is_refused(verdict.plan) ? INFINITY : verdict.candidates.items[0].cost;
}

/* Where the branch goes one way, only one strand has much of a back. */
SplitTerms weigh_strands(const Estimate *estimate, const Request *request) {
    bool is_forced = request->options.vector_lanes > 1;
    bool pays = isfinite(estimate->front) &&
                (is_forced || estimate->front + estimate->back <= TOLERATED_LOSS * estimate->whole);
    return (SplitTerms){.least_trips = !pays       ? 0
                                       : is_forced ? FEWEST_SPLIT_TRIPS
                                                   : FEWEST_FOR_STRANDS};
}
