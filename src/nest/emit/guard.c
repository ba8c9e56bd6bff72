/* The tests ahead of a new nest. The sizes come as early as they can, so that small nests pay
 * little. Arithmetic that overflows here fails the next test. */
#include "nest/emit/emitter.h"

#include "bridge/metadata.h"
#include "target/traps.h"

static void branch_on(Emitter *e, LLVMValueRef condition, bool is_likely) {
    if (e->overflows)
        condition = emit_and(e, condition, LLVMBuildNot(e->builder, e->overflows, ""));
    e->overflows = NULL;
    if (!condition)
        return;
    LLVMBasicBlockRef next = new_block(e, "nest.checked");
    LLVMValueRef branch = LLVMBuildCondBr(e->builder, condition, next, e->fallback);
    LLVMTypeRef small = LLVMInt32TypeInContext(e->context);
    LLVMMetadataRef weights[] = {
        LLVMMDStringInContext2(e->context, "branch_weights", 14),
        LLVMValueAsMetadata(LLVMConstInt(small, is_likely ? 100 : 1, false)),
        LLVMValueAsMetadata(LLVMConstInt(small, 1, false))};
    md_attach(branch, md_kind(e->context, "prof"),
              LLVMMDNodeInContext2(e->context, weights, COUNT_OF(weights)));
    LLVMPositionBuilderAtEnd(e->builder, next);
}

static void go_on_if(Emitter *e, LLVMValueRef condition) {
    branch_on(e, condition, true);
}

static LLVMValueRef and_fact(Emitter *e, LLVMValueRef so_far, Polynomial fact) {
    return emit_and(e, so_far, emit_at_most(e, word(e, 0), emit_polynomial(e, fact)));
}

static void test_facts(Emitter *e, Facts facts) {
    LLVMValueRef all = NULL;
    vec_each (fact, facts)
        all = and_fact(e, all, fact);
    go_on_if(e, all);
}

/* Those not yet done that need no more than so many loads. */
static void test_ready(Emitter *e, Facts facts, bool *is_done, unsigned loads, bool is_likely) {
    LLVMValueRef all = NULL;
    vec_each (fact, facts) {
        if (is_done[fact_index] || loads_needed_for(e->model, fact) > loads)
            continue;
        is_done[fact_index] = true;
        all = and_fact(e, all, fact);
        if (!is_likely && fact_index == 0) {
            branch_on(e, all, false);
            all = NULL;
        }
    }
    go_on_if(e, all);
}

static bool is_opaque_call(LLVMValueRef inst) {
    return LLVMIsACallInst(inst) && !ir_calls(inst, "llvm.");
}

/* A handler would see the work done in another order. */
static bool may_trap(const Model *model) {
    vec_each (place, model->places)
        each_ir_inst (inst, place->block)
            if (!place->to && (is_opaque_call(inst) || may_raise_exception(inst)))
                return true;
    return false;
}

void emit_guard(Emitter *e, Facts needs) {
    Model *model = e->model;
    Facts assumed = with_facts(model, model->assumed, (Facts){0});
    bool *is_met = NEW_ARRAY(e->arena, bool, needs.count),
         *is_tested = NEW_ARRAY(e->arena, bool, assumed.count);
    e->is_in_guard = true;
    vec_each (held, model->held) {
        test_ready(e, needs, is_met, held_index, false);
        if (!held.is_harmless) {
            test_ready(e, assumed, is_tested, held_index, true);
            test_facts(e, held.reached);
        }
        emit_fixed(e, held.load);
    }
    test_ready(e, needs, is_met, model->held.count, false);
    test_ready(e, assumed, is_tested, model->held.count, true);
    vec_each (meaning, model->meanings)
        if ((meaning.kind == SYMBOL_VALUE || meaning.kind == SYMBOL_QUOTIENT) &&
            meaning.loads_needed <= model->held.count)
            emit_symbol(e, meaning_index);
    test_overlaps(e, go_on_if);
    if (may_trap(model))
        go_on_if(e, build_are_traps_off(e->builder, e->function,
                                        new_slot(e, LLVMInt32TypeInContext(e->context))));
    go_on_if(e, emit_allocation(e));
}
