/* Find each call's vector forms, and choose among them for a number of lanes. */
#include "vectorize/math/vector_calls.h"

#include "vectorize/math/math.h"
#include "vectorize/pass/pass.h"

static bool suits_argument(const Inst *call, VariantParameter parameter, const Inst *argument) {
    int64_t factor = 1, step;
    switch (parameter.kind) {
    case PARAMETER_VECTOR:
        return true;
    case PARAMETER_UNIFORM:
        return is_uniform(argument);
    case PARAMETER_LINEAR:
        /* A pointer's variable step counts in elements, whose size only the definition knows. */
        if (parameter.step_parameter >= 0 &&
            (type_is_pointer(argument->type) ||
             !is_constant(operand(call, (unsigned)parameter.step_parameter), &factor)))
            return false;
        return !is_varying(argument) && !__builtin_mul_overflow(parameter.step, factor, &step) &&
               stride_of(argument) == step;
    case PARAMETER_LINEAR_POINTEE: /* what the lanes hold in memory is not known */
        break;
    }
    return false;
}

static Variants find_declared_variants(const Plan *plan, const Inst *call) {
    Variants found = {0};
    LLVMValueRef scalar = LLVMIsAFunction(LLVMGetCalledValue(call->origin));
    if (!scalar || LLVMGetCalledFunctionType(call->origin) != LLVMGlobalGetValueType(scalar))
        return found;
    Variants declared = variants_of(plan->arena, scalar, NULL);
    vec_each (variant, declared) {
        bool suits = can_call_variant(plan->function, &variant) &&
                     LLVMGetNamedFunction(LLVMGetGlobalParent(scalar), variant.name);
        for (unsigned i = 0; suits && i < call->operands.count; i++)
            suits = suits_argument(call, variant.parameters[i], operand(call, i));
        if (suits)
            vec_push(plan->arena, &found, variant);
    }
    return found;
}

static bool find_forms(Plan *plan, const PassContext *context, Inst *inst) {
    if ((inst->op != OP_CALL && inst->op != OP_INTRINSIC) || is_uniform(inst))
        return false;
    VectorForms forms = {0};
    if (is_math_inst(plan, inst) && may_approximate(context->request, inst))
        forms.variants = find_vector_math(plan, inst);
    forms.is_math = forms.variants.count > 0;
    /* glibc declares its math functions simd under -ffast-math, whatever library was asked for. */
    if (inst->op == OP_CALL && !is_math_call(plan, inst->origin) && !calls_math_name(inst->origin))
        forms.variants = find_declared_variants(plan, inst);

    Variants usable = {0};
    vec_each (variant, forms.variants)
        if (variant_register_bits(&variant) <= plan->machine.vector_bits)
            vec_push(plan->arena, &usable, variant);
    if (usable.count == 0)
        return false;
    inst->op = OP_CALL;
    inst->forms = NEW(plan->arena, VectorForms);
    *inst->forms = (VectorForms){usable, forms.is_math};
    return true;
}

const Pass pass_vector_calls = {
    .form = FORM_SCALAR, .needs = PLAN_SHAPES, .keeps = PLAN_FLOW, .visit_inst = find_forms};

/* Lanes that are off can repeat the arguments of one that is on, if that changes nothing. */
static bool can_run_unmasked(const Inst *call, const Variant *variant) {
    for (unsigned i = 0; i < call->operands.count; i++)
        if (variant->parameters[i].kind == PARAMETER_LINEAR)
            return false;
    return !(call->flags & LANE_BY_LANE);
}

/* Fewest calls first. Then no idle lanes, no needless mask, the fewest vectors, the latest ISA. */
static unsigned demerit(const Inst *call, const Variant *variant, unsigned lanes) {
    unsigned vectors = 0;
    for (unsigned i = 0; i < call->operands.count; i++)
        vectors += variant->parameters[i].kind == PARAMETER_VECTOR;
    return calls_needed(variant, lanes) << 20 | (variant->lanes / 2) << 13 |
           (variant->is_masked != !!call->mask) << 12 | (vectors & 127) << 5 |
           (unsigned)('z' - variant->isa);
}

const Variant *choose_vector_form(const Inst *call, unsigned lanes) {
    const Variant *best = NULL;
    for (unsigned i = 0; call->forms && i < call->forms->variants.count; i++) {
        const Variant *variant = &call->forms->variants.items[i];
        bool is_exact =
            lanes % variant->lanes == 0 && (!call->mask || can_run_unmasked(call, variant));
        if ((variant->is_masked || call->forms->is_math || is_exact) &&
            (!best || demerit(call, variant, lanes) < demerit(call, best, lanes)))
            best = variant;
    }
    return best;
}
