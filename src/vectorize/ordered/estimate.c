#include "vectorize/ordered/estimate.h"

#include "vectorize/choose/levels.h"
#include "vectorize/judge/judge.h"
#include "vectorize/ordered/columns.h"
#include "vectorize/ordered/divide.h"

#include <math.h>

/* All measured on Zen 3. An update is a load and a store at an address from the data. */
enum { MOST_TRIPS = 128, FEWEST_SKIPPED = 48 };
static const double ROUND_CYCLES = 40, HAZARD_CYCLES = 3;
static const double UPDATE_CYCLES = 1.5, FLOAT_UPDATE_CYCLES = 3, BRANCH_CYCLES = 0.5;
/* What a branch that is hard to predict costs each iteration, at a low guess. */
static const double MISSED_CYCLES = 1.5;
static const double TOLERATED_LOSS = 1.2;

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
    return (Estimate){.quiet = cycles_of(split, &split->front, &split->front),
                      .whole = cycles_of(split, &split->front, &split->back),
                      .back = has_back(split) ? cycles_of(split, &split->back, &split->back) : 0};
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
                       ? divide_loop(plan_new_for(plan->arena, plan->analyses, loop), WAY_WHOLE)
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

/* A queue gains where the branch is hard to predict, and gives way where it would lose. */
static double saving_of_queue(const Estimate *estimate, Terms *terms) {
    terms->yields_if_sparse = estimate->front > TOLERATED_LOSS * estimate->quiet;
    terms->yields_if_dense = estimate->front + estimate->back > TOLERATED_LOSS * estimate->whole;
    double saving = estimate->quiet + MISSED_CYCLES - estimate->front;
    return saving > MISSED_CYCLES / 2 ? saving : 0;
}

/* In one loop, some of the time that updates take hides other work. */
static double saving_of(const Split *split, Estimate *estimate) {
    static const double SHARE_NOT_HIDDEN = 0.75, GAIN_OF_BATCH = 1.15;
    bool is_batch = split->kind == SPLIT_BATCH;
    if (is_batch)
        estimate->whole =
            fmax(estimate->whole, estimate->quiet + SHARE_NOT_HIDDEN * estimate->back);
    double parts = estimate->front + estimate->back;
    return estimate->whole >= (is_batch ? GAIN_OF_BATCH : REQUIRED_GAIN) * parts
               ? estimate->whole - parts
               : 0;
}

Terms weigh_split(Estimate *estimate, const Split *split, Built built, const Request *request) {
    Plan *plan = split->body.plan;
    Terms terms = {0};
    if (!built.front) {
        estimate->obstacle = "its trips or addresses are not known";
        return terms;
    }
    Verdict front = judge_part(plan->arena, plan->analyses, built.front, request);
    estimate->obstacle = front.plan->refusal.reason;
    if (is_refused(front.plan))
        return terms;
    const Candidate *best = &front.candidates.items[0];
    estimate->front = best->cost;
    estimate->quiet = fmax(estimate->quiet, slow_part_of(&front));
    estimate->whole = fmax(estimate->whole, estimate->quiet);
    if (built.back)
        weigh_back(estimate, split, built.back, request);
    if (request->options.vector_lanes > 1)
        return (Terms){.least_trips = FEWEST_SPLIT_TRIPS};

    double saving =
        split->kind == SPLIT_QUEUE ? saving_of_queue(estimate, &terms) : saving_of(split, estimate);
    if (saving <= 0)
        return (Terms){0};
    /* The front is slower than the loop itself until it fills a vector. */
    unsigned least = split->kind == SPLIT_SKIP
                         ? FEWEST_SKIPPED
                         : lanes_of(best->stages[best->stage_count - 1].layout);
    double to_pay =
        fmin(MOST_TRIPS, (ROUND_CYCLES + HAZARD_CYCLES * split->hazards.count) / saving);
    terms.least_trips = (unsigned)fmax(fmax(least, FEWEST_SPLIT_TRIPS), to_pay);
    return terms;
}
