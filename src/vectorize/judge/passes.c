#include "vectorize/passes.h"

#include "options/options.h"
#include "plan/cleanup.h"
#include "plan/print.h"
#include "plan/validate.h"
#include "vectorize/depend/dependence.h"

#include <stdio.h>
#include <stdlib.h>

static const Pass *const preparation[] = {
    &pass_classify_carried,
};

static const Pass *const vectorization[] = {
    /* Rewrites of one iteration */
    &pass_claim_facts,
    &pass_exact_values,
    &pass_expand_copies,
    &pass_math_calls,
    &pass_errno_order,
    &pass_promote_memory,
    &pass_forward_stores,
    &pass_privatize,
    &pass_whole_records, /* until then, what is loaded from a private array seems uniform */
    &pass_carry_indices,
    &pass_flags,
    &pass_align_starts,
    &pass_keep_loads,
    &pass_unspeculate,
    &pass_guarded_math,
    &pass_phase,
    &pass_split_exits,
    &pass_addresses,
    &pass_narrow,
    &pass_convert,
    &pass_count_bits,
    &pass_fuse,
    &pass_read_ahead,
    &pass_neighbours,
    &pass_access_groups,
    &pass_widen_compares,
    &pass_vector_calls,
    &pass_calm_lanes,
    &pass_rereads, /* after all that changes what idle lanes compute */
    /* From branches that differ by lane to masks */
    &pass_demote_phis,
    &pass_unify_exits,
    &pass_masks,
    &pass_linearize,
    &pass_promote,
};

/* From lanes to vectors. These keep the order of accesses on every path. */
static const Pass *const finishing[] = {
    &pass_divide,          &pass_pack_statements, &pass_merge_results, &pass_sink,
    &pass_all_on,          &pass_interior,        &pass_shared_index,  &pass_lane_counters,
    &pass_claim_intervals, &pass_shrink,          &pass_runner_up,     &pass_hoist_choices,
    &pass_pair_lanes,      &pass_prefetch,        &pass_widen,
};

static void print_plan(const Plan *plan, const char *step) {
    size_t length;
    Text text = text_new(plan->arena);
    text_printf(&text, "*** Plan for a loop in %s after %s ***\n",
                LLVMGetValueName2(plan->function, &length), step);
    plan_print(plan, &text);
    fputs(text_string(&text), stderr);
}

static bool check_plan(Plan *plan, const char *step) {
    if (options()->print_plans)
        print_plan(plan, step);
    const char *flaw = plan_find_flaw(plan);
    if (!flaw)
        return true;
#ifdef WEFT_CHECKED
    print_plan(plan, step);
    fprintf(stderr, "weft: invalid plan after %s: %s\n", step, flaw);
    abort();
#else
    return refuse(plan, REFUSED_INTERNAL, NULL,
                  "Weft's plan for it was invalid after %s (%s); please report this", step, flaw);
#endif
}

void settle_copies(Plan *plan) {
    plan_analyze_flow(plan);
    plan_promote_variables(plan);
    analyze_shapes(plan);
}

static bool visit_all(Plan *plan, const PassContext *context, const Pass *pass) {
    InstVec insts = plan_list_insts(plan);
    bool changed = false;
    vec_each (inst, insts)
        changed |= inst->block && pass->visit_inst(plan, context, inst);
    return changed;
}

static bool run_pass(Plan *plan, const PassContext *context, const Pass *pass) {
    if (pass->needs_shapes && !plan->has_shapes)
        analyze_shapes(plan);
    bool changed = pass->run ? pass->run(plan, context) : visit_all(plan, context, pass);
    if (is_refused(plan) || !changed)
        return !is_refused(plan);

    plan_apply_replacements(plan);
    /* While variables stand in for phis, the passes keep the flow and the shapes themselves. */
    if (plan->form == FORM_SCALAR) {
        if (pass->changes_flow)
            plan_normalize_flow(plan);
        plan_mark_escapes(plan);
        plan_simplify(plan);
        plan->has_shapes = false;
    } else if (pass->changes_flow) {
        plan_analyze_flow(plan);
    } else if (plan->form == FORM_LINEAR) {
        plan_simplify(plan);
        analyze_shapes(plan);
    }
    return check_plan(plan, pass->name);
}

static bool run_passes(Plan *plan, const PassContext *context, const Pass *const *passes,
                       unsigned count) {
    for (unsigned i = 0; i < count; i++)
        if (!run_pass(plan, context, passes[i]))
            return false;
    return true;
}

bool plan_prepare(Plan *plan, const PassContext *context) {
    return !is_refused(plan) && check_plan(plan, "import") &&
           run_passes(plan, context, preparation, COUNT_OF(preparation));
}

/* Rewriting a loop's exits can swap blocks that no lane runs both of. */
static bool keeps_checked_order(const Plan *plan) {
    unsigned latest = 0;
    vec_each (block, plan->blocks) {
        each_inst (inst, block) {
            if (!op_is(inst->op, MASKED) || inst->flags & OWN_MEMORY)
                continue;
            if (block->checked_order < latest)
                return false;
            latest = block->checked_order;
        }
    }
    return true;
}

bool plan_vectorize(Plan *plan, const PassContext *context) {
    enum { ROOM_FOR_NEW_BLOCKS = 16 };
    vec_each (block, plan->blocks) {
        block->checked_order = block->order;
        block->source_rank = ROOM_FOR_NEW_BLOCKS * block->order;
    }
    if (!run_passes(plan, context, vectorization, COUNT_OF(vectorization)))
        return false;
    if (context->dependences->relies_on_order && !keeps_checked_order(plan))
        return refuse(plan, REFUSED_CONTROL_FLOW, NULL,
                      "its branches cannot be run in the order that its dependences need");
    return run_passes(plan, context, finishing, COUNT_OF(finishing));
}
