/* Values from outside the loop. A plan has one instruction for each. */
#include "plan/plan.h"

static Inst *outside_value(Plan *plan, Op op, const void *key, LLVMTypeRef type) {
    Inst *inst = inst_new(plan, op, type);
    inst->shape.kind = SHAPE_UNIFORM;
    map_put(plan->arena, &plan->inputs, key, inst);
    return inst;
}

Inst *plan_input(Plan *plan, LLVMValueRef value) {
    Inst *input = map_get(&plan->inputs, value);
    if (!input) {
        input = outside_value(plan, OP_INPUT, value, LLVMTypeOf(value));
        input->origin = value;
    }
    return input;
}

Inst *plan_invariant(Plan *plan, Scev *scev) {
    if (scev_kind(scev) == SCEV_CONSTANT)
        return plan_int(plan, scev_type(scev), scev_constant(scev));
    Inst *invariant = map_get(&plan->inputs, scev);
    if (!invariant) {
        invariant = outside_value(plan, OP_INVARIANT, scev, scev_type(scev));
        invariant->scev = scev;
        vec_push(plan->arena, &plan->invariants, invariant);
    }
    return invariant;
}

Inst *plan_int(Plan *plan, LLVMTypeRef type, int64_t value) {
    unsigned bits = LLVMGetIntTypeWidth(type);
    uint64_t pattern = bits < 64 ? (uint64_t)value & ((UINT64_C(1) << bits) - 1) : (uint64_t)value;
    return plan_input(plan, LLVMConstInt(type, pattern, bits > 64));
}

Inst *plan_float(Plan *plan, LLVMTypeRef type, double value) {
    return plan_input(plan, LLVMConstReal(type, value));
}

Inst *plan_bool(Plan *plan, bool value) {
    return plan_int(plan, int_type(plan, 1), value);
}

Inst *plan_poison(Plan *plan, LLVMTypeRef type) {
    return plan_input(plan, LLVMGetPoison(type));
}
