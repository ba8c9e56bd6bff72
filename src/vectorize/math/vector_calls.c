/* Find each call's vector forms, choose among them for a number of lanes, and emit the calls.
 *
 *     y = call f(x, i)  [mask m]    =>    y[0:8]  = _ZGVdM8vl_f(x[0:8],  i,     m[0:8])
 *                                         y[8:16] = _ZGVdM8vl_f(x[8:16], i + 8, m[8:16])
 */
#include "vectorize/math/vector_calls.h"

#include "vectorize/math/math.h"
#include "vectorize/passes.h"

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
        if (variant_register_bits(&variant) <= target_vector_bits(context->target))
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

/* All lanes of a value as one vector. `filler`, unless null, goes into those where `mask` is off.
 */
static LLVMValueRef all_lanes(Emitter *e, const Inst *value, const Inst *mask,
                              LLVMValueRef filler) {
    LLVMValueRef *parts = NEW_ARRAY(e->plan->arena, LLVMValueRef, e->layout.parts);
    for (unsigned part = 0; part < e->layout.parts; part++) {
        parts[part] =
            is_varying(value) ? part_of(e, value, part) : emit_splat(e, scalar_of(e, value));
        if (filler)
            parts[part] = LLVMBuildSelect(e->builder, part_of(e, mask, part), parts[part],
                                          emit_splat(e, filler), "");
    }
    return build_joined_lanes(e->builder, parts, e->layout.parts);
}

static LLVMValueRef argument_of(Emitter *e, const Inst *call, const Variant *variant,
                                unsigned index) {
    const Inst *argument = operand(call, index);
    if (variant->parameters[index].kind == PARAMETER_UNIFORM)
        return scalar_of(e, argument);
    LLVMValueRef filler = NULL;
    if (call->mask && !variant->is_masked && !call->forms->is_math && is_varying(argument))
        filler = emit_last_active(e, argument, call->mask);
    /* A lane that is off may hold poison, which would spoil the others as their register is cast.
     */
    return LLVMBuildFreeze(e->builder, all_lanes(e, argument, call->mask, filler), "");
}

/* Idle lanes are those that are off, and those past the end of a narrow vector. */
static void calm_idle_lanes(Emitter *e, const Inst *call, const Variant *variant,
                            VariantInputs inputs) {
    LLVMValueRef *elements = NEW_ARRAY(e->plan->arena, LLVMValueRef, variant->lanes);
    for (unsigned lane = 0; lane < variant->lanes; lane++)
        elements[lane] = LLVMConstReal(call->type, harmless_argument(e->plan, call));
    for (unsigned i = 0; i < call->operands.count; i++)
        inputs.arguments[i] = LLVMBuildSelect(e->builder, inputs.mask, inputs.arguments[i],
                                              LLVMConstVector(elements, variant->lanes), "");
}

void emit_vector_call(Emitter *e, const Inst *call, const Variant *variant) {
    Arena *arena = e->plan->arena;
    unsigned lanes = lanes_of(e->layout), count = call->operands.count;
    LLVMValueRef *whole = NEW_ARRAY(arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        whole[i] = argument_of(e, call, variant, i);
    LLVMValueRef mask = call->mask ? all_lanes(e, call->mask, NULL, NULL)
                                   : LLVMConstAllOnes(LLVMVectorType(int_type(e->plan, 1), lanes));

    ValueVec results = {0};
    for (unsigned first = 0; first < lanes; first += variant->lanes) {
        VariantInputs inputs = {NEW_ARRAY(arena, LLVMValueRef, count),
                                build_lane_range(e->builder, mask, first, variant->lanes)};
        for (unsigned i = 0; i < count; i++) {
            ParameterKind kind = variant->parameters[i].kind;
            inputs.arguments[i] =
                kind == PARAMETER_UNIFORM ? whole[i]
                : kind == PARAMETER_VECTOR
                    ? build_lane_range(e->builder, whole[i], first, variant->lanes)
                    : LLVMBuildExtractElement(e->builder, whole[i], const_i32(e, first), "");
        }
        if (call->forms->is_math)
            calm_idle_lanes(e, call, variant, inputs);
        vec_push(arena, &results, build_variant_call(arena, e->builder, variant, inputs));
    }
    if (type_is_void(call->type))
        return;
    LLVMValueRef result = build_joined_lanes(e->builder, results.items, results.count);
    LLVMValueRef *parts = new_parts(e, call);
    for (unsigned part = 0; part < e->layout.parts; part++)
        parts[part] = build_lane_range(e->builder, result, part * e->layout.width, e->layout.width);
}
