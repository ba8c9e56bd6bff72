#include "vectorize/choose/trials.h"

#include "bridge/cloning.h"
#include "bridge/ir.h"
#include "report/report.h"
#include "vectorize/choose/levels.h"
#include "vectorize/choose/rival.h"
#include "vectorize/cost/ir_cost.h"
#include "vectorize/expose/expose.h"
#include "vectorize/judge/judge.h"
#include "vectorize/steady/choices.h"
#include "vectorize/steady/cut.h"
#include "vectorize/steady/room.h"

#include <math.h>

enum { MOST_COPIED = 16000 }; /* instructions, for one function */

bool can_afford_copy(LLVMValueRef function, unsigned *copied) {
    if (*copied > MOST_COPIED)
        return false;
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            ++*copied;
    return true;
}

static LLVMBasicBlockRef split_choices(Arena *arena, Analyses *analyses, IrLoop *loop,
                                       bool has_rival) {
    (void)has_rival;
    LLVMBasicBlockRef header = ir_loop_header(loop);
    Report *report = loop_report(analyses, loop);
    split_chosen_loads(arena, analyses, loop);
    report_inherit(header_holder(header), report);
    return header;
}

typedef struct {
    const char *name;
    bool (*applies)(Arena *arena, Analyses *analyses, IrLoop *loop);
    LoopRewrite *rewrite;
    double least_gain; /* over vectors with no rewrite; infinite if it is only for a refused loop */
    bool keeps_body;   /* so it is for nests too, and for loops under a directive */
} Trial;

static const Trial all_trials[] = {
    {"count-trips", may_step_over_limit, count_trips, INFINITY, .keeps_body = true},
    {"room", calls_when_full, run_while_room, INFINITY, .keeps_body = true},
    {"segments", has_segments, cut_into_segments, .least_gain = 1.25},
    {"split-choices", has_chosen_address, split_choices, .least_gain = 1},
    {"last-stores", reads_last_store, forward_last_stores, .least_gain = INFINITY},
    {"derived-keys", has_derived_key, carry_derived_keys, .least_gain = INFINITY},
    {"warm-up", has_settling_test, warm_up, .least_gain = INFINITY},
    {"extremes", has_exclusive_extremes, separate_extremes, .least_gain = INFINITY},
    {"late-stores", has_stores_to_one_place, store_afterwards, .least_gain = INFINITY},
    {"parameters", has_wide_parameters, narrow_parameters, .least_gain = 1.25},
};

static bool beats(const Verdict *tried, const Verdict *plain, double least_gain) {
    if (is_refused(tried->plan))
        return false;
    double cost = tried->candidates.items[0].cost;
    double scalar = plain->scalar_cost ?: estimate_ir_cycles(plain->plan, plain->loop);
    return required_gain(tried->plan) * cost < scalar &&
           (is_refused(plain->plan) || least_gain * cost < plain->candidates.items[0].cost);
}

/* As a loop that needed no rewrite would have to. */
static bool wins(Verdict *tried) {
    const Plan *plan = tried->plan;
    if (!is_refused(plan) && has_choice(&tried->request))
        compare_levels(&(Levels){.arena = plan->arena, .analyses = plan->analyses}, tried);
    return !is_refused(plan);
}

static bool gains(const Verdict *plain, const Trial *trial) {
    Analyses *analyses = plain->plan->analyses;
    Arena *arena = arena_new();
    LLVMValueRef copy = ir_scratch_copy(plain->plan->function);
    IrLoop *loop = ir_loop_of_block(analyses, ir_block_in_copy(copy, ir_loop_header(plain->loop)));
    Request request = plain->request;
    request.options.print_plans = false;
    /* What scalar evolution finds depends on what it was asked before, so the copy may differ. */
    bool is_faster = trial->applies(arena, analyses, loop);
    if (is_faster) {
        loop = ir_loop_of_block(analyses, trial->rewrite(arena, analyses, loop, false));
        request.typical_trips = request.typical_trips ?: read_request(loop).typical_trips;
        Verdict tried = judge_loop(arena, analyses, loop, request);
        is_faster = trial->keeps_body ? wins(&tried) : beats(&tried, plain, trial->least_gain);
    }
    arena_free(arena);
    ir_discard_copy(analyses, copy);
    return is_faster;
}

Rewriting find_gainful_rewrite(const Verdict *verdict, unsigned *copied) {
    const Plan *plan = verdict->plan;
    if (plan->refusal.kind == REFUSED_TARGET)
        return (Rewriting){0};
    bool is_plain = ir_loop_child_count(verdict->loop) == 0 && !is_directed(&verdict->request) &&
                    plan->refusal.kind != REFUSED_CALL;
    for (unsigned i = 0; i < COUNT_OF(all_trials); i++) {
        if ((!is_plain && !all_trials[i].keeps_body) ||
            is_skipped(&verdict->request.options, all_trials[i].name) ||
            (isinf(all_trials[i].least_gain) && !is_refused(plan)) ||
            !all_trials[i].applies(plan->arena, plan->analyses, verdict->loop) ||
            !can_afford_copy(plan->function, copied))
            continue;
        if (gains(verdict, &all_trials[i]))
            return (Rewriting){all_trials[i].rewrite, is_vectorized_by_llvm(plan)};
    }
    return (Rewriting){0};
}
