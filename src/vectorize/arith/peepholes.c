/* Rewrites of one instruction that differs by lane, into a form that suits vector units better. */
#include "vectorize/arith/peepholes.h"

#include "vectorize/pass/pass.h"

typedef struct {
    const char *name; /* for -fweft-skip-pass= */
    Op op;
    const char *intrinsic; /* or null */
    unsigned bits;         /* of its first operand, or 0 for any */
    bool raises_flags;     /* of floating point, that the source does not */
    Rewrite *rewrite;
} Peephole;

/* The first that changes an instruction is the last to see it. */
static const Peephole peepholes[] = {
    {"convert", OP_SITOFP, NULL, 64, true, convert_by_planting},
    {"convert", OP_UITOFP, NULL, 64, true, convert_by_planting},
    {"count-bits", OP_INTRINSIC, "llvm.cttz", 32, true, count_by_exponent},
    {"count-bits", OP_INTRINSIC, "llvm.ctlz", 32, true, count_by_exponent},
    {"rounding", OP_INTRINSIC, NULL, 0, true, round_by_adding},
    {"multiply-add", OP_FMUL, NULL, 0, false, fuse_into_both_sums},
    {"compare-widths", OP_ICMP, NULL, 0, false, compare_in_word},
    {"compare-widths", OP_ICMP, NULL, 0, false, compare_as_used},
    {"runner-up", OP_SELECT, NULL, 0, false, keep_runner_up},
    {"short-periods", OP_LOAD, NULL, 0, false, narrow_periodic_index},
};

static bool matches(const Plan *plan, const Peephole *row, const Inst *inst) {
    return inst->op == row->op && inst->block && !is_uniform(inst) &&
           (!row->intrinsic || is_intrinsic(inst, row->intrinsic)) &&
           (!row->bits || operand(inst, 0)->type == int_type(plan, row->bits)) &&
           !(row->raises_flags && has_strict_floats(plan));
}

static bool run(Plan *plan, const PassContext *context) {
    const InstVec *users = plan_find_users(plan->arena, plan);
    InstVec insts = plan_list_insts(plan);
    bool changed = false;
    vec_each (inst, insts) {
        Builder b = builder_before(plan, inst);
        Inst *result = NULL;
        for (const Peephole *row = peepholes; !result && row < peepholes + COUNT_OF(peepholes);
             row++)
            if (matches(plan, row, inst) && !is_skipped(&context->request->options, row->name))
                result = row->rewrite(&b, inst, users);
        if (result && result != inst)
            inst_replace(inst, result);
        changed |= result != NULL;
    }
    return changed;
}

const Pass pass_peepholes = {
    .form = FORM_SCALAR,
    .after = ACCESSES_GROUPED,
    .before = REREADS_MARKED,
    .needs = PLAN_SHAPES,
    .keeps = PLAN_FLOW,
    .run = run,
};
