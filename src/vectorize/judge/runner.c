#include "vectorize/judge/runner.h"

#include "options/skipped_passes.h"
#include "plan/cleanup.h"
#include "plan/print.h"
#include "plan/validate.h"
#include "vectorize/legality/dependence.h"
#include "vectorize/legality/watch_places.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const Pass *pass;
    const char *name;
    bool is_optional;
} Step;

static const Step steps[] = {
#define REQUIRED(symbol, name) {&pass_##symbol, name, false},
#define OPTIONAL(symbol, name, help) {&pass_##symbol, name, true},
#define ELSEWHERE(...)
#include "options/passes.def"
};

static void print_plan(const Plan *plan, const char *step) {
    size_t length;
    Text text = text_new(plan->arena);
    text_printf(&text, "*** Plan for a loop in %s after %s ***\n",
                LLVMGetValueName2(plan->function, &length), step);
    plan_print(plan, &text);
    fputs(text_string(&text), stderr);
}

static bool give_up(Plan *plan, const char *step, const char *flaw) {
#ifdef WEFT_CHECKED
    print_plan(plan, step);
    fprintf(stderr, "weft: invalid plan after %s: %s\n", step, flaw);
    abort();
#else
    return refuse(plan, REFUSED_INTERNAL, NULL,
                  "Weft's plan for it was invalid after %s (%s); please report this", step, flaw);
#endif
}

static bool check_plan(Plan *plan, const char *step) {
    if (options()->print_plans)
        print_plan(plan, step);
    const char *flaw = plan_find_flaw(plan);
    return !flaw || give_up(plan, step, flaw);
}

static const char *objection_to_running(const Pass *pass, const Plan *plan) {
    if (plan->form != pass->form)
        return "the pass takes another form";
    if (pass->after & ~plan->reached)
        return "the pass comes too early";
    return (pass->before | VECTORS_EXPLICIT) & plan->reached ? "the pass comes too late" : NULL;
}

static bool visit_all(Plan *plan, const PassContext *context, const Pass *pass) {
    InstVec insts = plan_list_insts(plan);
    bool changed = false;
    vec_each (inst, insts)
        changed |= inst->block && pass->visit_inst(plan, context, inst);
    return changed;
}

static void tidy_up(Plan *plan, unsigned kept) {
    plan_apply_replacements(plan);
    plan_keep_only(plan, kept);
    plan_require(plan, PLAN_FLOW);
    if (kept & PLAN_SHAPES)
        return;
    if (plan->form == FORM_SCALAR)
        plan_mark_escapes(plan);
    plan_simplify(plan);
    plan_keep_only(plan, PLAN_FLOW);
    if (plan->form == FORM_LINEAR) /* where shapes say what is a vector */
        plan_require(plan, PLAN_SHAPES);
}

static bool run_step(Plan *plan, const PassContext *context, const Step *step) {
    const Pass *pass = step->pass;
    const char *objection = objection_to_running(pass, plan);
    if (objection)
        return give_up(plan, step->name, objection);
    bool changed = false;
    if (!step->is_optional || !is_skipped(&context->request->options, step->name)) {
        plan_require(plan, pass->needs);
        changed = pass->run ? pass->run(plan, context) : visit_all(plan, context, pass);
    }
    plan->reached |= pass->reaches;
    if (is_refused(plan) || !changed)
        return !is_refused(plan);
    tidy_up(plan, pass->keeps);
    return check_plan(plan, step->name);
}

bool run_pass_named(Plan *plan, const PassContext *context, const char *name) {
    for (const Step *step = steps; step < steps + COUNT_OF(steps); step++)
        if (string_equals(step->name, name))
            return run_step(plan, context, step);
    return refuse(plan, REFUSED_INTERNAL, NULL, "there is no pass '%s'", name);
}

bool plan_prepare(Plan *plan, const PassContext *context) {
    return !is_refused(plan) && check_plan(plan, "import") && run_step(plan, context, &steps[0]);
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
    for (const Step *step = steps + 1; step < steps + COUNT_OF(steps); step++) {
        if (!run_step(plan, context, step))
            return false;
        if (step->pass == &pass_promote && context->dependences->relies_on_order &&
            !keeps_checked_order(plan))
            return refuse(plan, REFUSED_CONTROL_FLOW, NULL,
                          "its branches cannot be run in the order that its dependences need");
    }
    return !plan->is_watchful || can_leave_at_watches(plan, context->dependences->watches) ||
           refuse(plan, REFUSED_DEPENDENCE, NULL, "iterations may use the same memory");
}
