/* Emit a call by one of its vector forms.
 *
 *     y = call f(x, i)  [mask m]    =>    y[0:8]  = _ZGVdM8vl_f(x[0:8],  i,     m[0:8])
 *                                         y[8:16] = _ZGVdM8vl_f(x[8:16], i + 8, m[8:16])
 */
#include "vectorize/emit/vector_calls.h"

#include "vectorize/emit/lane_arrays.h"
#include "vectorize/math/math.h"

/* All lanes of a value as one vector. `filler`, unless null, goes into those where `mask` is off.
 */
static LLVMValueRef all_lanes(Emitter *e, const Inst *value, const Inst *mask,
                              LLVMValueRef filler) {
    LLVMValueRef *parts = NEW_ARRAY(e->plan->arena, LLVMValueRef, e->layout.parts);
    for (unsigned part = 0; part < e->layout.parts; part++) {
        parts[part] =
            is_varying(value) ? part_of(e, value, part) : emit_splat(e, scalar_of(e, value));
        if (filler)
            parts[part] =
                BUILD(e, Select, part_of(e, mask, part), parts[part], emit_splat(e, filler));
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
    return BUILD(e, Freeze, all_lanes(e, argument, call->mask, filler));
}

/* Idle lanes are those that are off, and those past the end of a narrow vector. */
static void calm_idle_lanes(Emitter *e, const Inst *call, const Variant *variant,
                            VariantInputs inputs) {
    LLVMValueRef *elements = NEW_ARRAY(e->plan->arena, LLVMValueRef, variant->lanes);
    for (unsigned lane = 0; lane < variant->lanes; lane++)
        elements[lane] = LLVMConstReal(call->type, harmless_argument(e->plan, call));
    for (unsigned i = 0; i < call->operands.count; i++)
        inputs.arguments[i] = BUILD(e, Select, inputs.mask, inputs.arguments[i],
                                    LLVMConstVector(elements, variant->lanes));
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
                    : BUILD(e, ExtractElement, whole[i], const_i32(e, first));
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
