/* Put polynomials in the loop counters in place of what wrapping.c found to equal them. */
#include "vectorize/analysis/trips.h"
#include "vectorize/legality/facts.h"
#include "vectorize/legality/wrapping.h"

static Inst *build_symbol(Builder *b, Map *counters, Symbol symbol) {
    Plan *plan = b->plan;
    LLVMTypeRef wide = offset_type(plan);
    if (symbol.value)
        return build_resize(b, plan_invariant(plan, symbol.value), wide);
    if (symbol.counted != plan->loop)
        return trips_so_far(plan, counters, region_counted_by(b->block, symbol.counted));
    /* Inside a compacted loop, lanes are not consecutive iterations. */
    Builder start = builder_at_start(plan, plan->entry);
    return build_inst(&start, OP_INDUCTION, wide, plan_int(plan, wide, 0), plan_int(plan, wide, 1),
                      NULL);
}

static Inst *build_polynomial(Builder *b, Map *counters, const Nest *nest, Polynomial value) {
    Inst *sum = plan_int(b->plan, offset_type(b->plan), 0);
    vec_each_reversed (term, value.terms) {
        Inst *product = plan_int(b->plan, sum->type, term.coefficient);
        for (unsigned i = 0; i < term.degree; i++) {
            Inst *factor = build_symbol(b, counters, nest->symbols.items[term.symbols[i]]);
            product = build_binary(b, OP_MUL, factor, product);
        }
        sum = build_binary(b, OP_ADD, sum, product);
    }
    return sum;
}

static bool run(Plan *plan, const PassContext *context) {
    Map counters = {0};
    InstVec insts = plan_list_insts(plan);
    vec_each (inst, insts) {
        const Polynomial *known =
            inst->is_original ? map_get(context->exact_values, inst->origin) : NULL;
        if (!known)
            continue;
        Builder b = builder_before(plan, inst);
        Inst *value = build_polynomial(&b, &counters, context->dependences->nest, *known);
        if (inst->op == OP_ICMP) {
            int64_t predicate =
                inst->detail + (inst->detail < LLVMIntSGT) * (LLVMIntSGT - LLVMIntUGT);
            value =
                build_icmp(&b, (LLVMIntPredicate)predicate, value, plan_int(plan, value->type, 0));
        }
        if (checks_facts(context))
            build_fact_of_equality(&b, FACT_NO_WRAP, build_copy(&b, inst), value);
        inst_replace(inst, value);
    }
    return context->exact_values->count > 0;
}

const Pass pass_exact_values = {
    .form = FORM_SCALAR, .before = ADDRESSES_SPLIT, .keeps = PLAN_FLOW, .run = run};
