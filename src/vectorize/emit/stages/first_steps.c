#include "vectorize/emit/stages/first_steps.h"

#include "report/locations.h"
#include "report/metadata.h"
#include "vectorize/cost/search.h"
#include "vectorize/emit/counter.h"
#include "vectorize/emit/elements.h"

static void store_phis(Emitter *e, const Map *values) {
    vec_each (carried, e->plan->carried)
        if (carried.phi && carried.kind != CARRIED_INDUCTION)
            LLVMBuildStore(e->builder, map_get(values, carried.phi),
                           e->slots[carried_index].scalar);
}

Map emit_opening(Emitter *e, LLVMValueRef progress) {
    Map values = {0};
    vec_each (carried, e->plan->carried)
        if (carried.phi)
            map_put(e->plan->arena, &values, carried.phi,
                    ir_incoming_value(carried.phi, e->preheader));
    Stepper stepper = stepper_at(e);
    stepper.tests_counters = true;
    for (unsigned i = 0; i < opening_steps(e->plan->search); i++)
        build_step(&stepper, &values);
    store_phis(e, &values);
    LLVMBuildStore(e->builder, const_count(e, opening_steps(e->plan->search)), progress);
    return values;
}

void emit_steps(Emitter *e, LLVMValueRef start, LLVMValueRef end, unsigned together, Map *values) {
    const Plan *plan = e->plan;
    Counter loop = open_counter(e, start, "weft.first.steps");
    Map phis = {0};
    vec_each (carried, plan->carried) {
        if (!carried.phi)
            continue;
        LLVMValueRef phi = BUILD(e, Phi, LLVMTypeOf(carried.phi));
        ir_add_incoming(phi, map_get(values, carried.phi), loop.before);
        map_put(plan->arena, &phis, carried.phi, phi);
        map_put(plan->arena, values, carried.phi, phi);
    }
    Stepper stepper = stepper_at(e);
    for (unsigned i = 0; i < together; i++)
        build_step(&stepper, values);

    LLVMBasicBlockRef latch = LLVMGetInsertBlock(e->builder);
    vec_each (carried, plan->carried)
        if (carried.phi)
            ir_add_incoming(map_get(&phis, carried.phi), map_get(values, carried.phi), latch);
    store_phis(e, values);
    LLVMValueRef next = BUILD(e, NUWAdd, loop.index, const_count(e, together));
    close_counter(e, &loop, next, BUILD(e, ICmp, LLVMIntNE, next, end),
                  loop_id_with(plan->context, NULL, "llvm.loop.unroll.disable", NULL, 0));
    Report *report = report_of(header_holder(loop.header));
    if (report)
        report_set_location(report, ir_loop_location(plan->loop));
    report_origin(report, FROM_FIRST_STEPS);
}
