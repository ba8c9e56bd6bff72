/* Replace calls to the C math library with arithmetic, which works at any width on any target.
 *
 * Arguments that the arithmetic cannot handle, or that must set errno, take a branch:
 *
 *     y = call sqrtf(x)     =>     y = sqrt x
 *                                  if (x < 0) y = call sqrtf(x)
 *
 * Most round differently from the library, so the user must have allowed that. */
#include "vectorize/math/math.h"

#include "bridge/memory.h"
#include "vectorize/pass/pass.h"

#include <float.h>

static Expander *choose_expander(const Plan *plan, const PassContext *context, const Inst *call) {
    LLVMTypeKind type = LLVMGetTypeKind(operand(call, 0)->type);
    if (type != LLVMFloatTypeKind && type != LLVMDoubleTypeKind)
        return NULL;
    const MathFunction *function = math_function(plan, call->origin);
    Expander *expander = function->expander;
    if (is_exact_function(function))
        return expander;
    if (is_uniform(call) || !may_approximate(context->request, call))
        return NULL;
    return is_in_named_library(plan, call) ? NULL : expander;
}

static void expand(Plan *plan, Inst *call, Expander *expander, bool is_paired) {
    LLVMTypeRef type = operand(call, 0)->type;
    bool is_double = LLVMGetTypeKind(type) == LLVMDoubleTypeKind;
    Expansion e = {
        .b = builder_before(plan, call),
        .call = call,
        .type = type,
        .bits_type = int_type(plan, type_bits(plan, type)),
        .is_double = is_double,
        .fraction_bits = (is_double ? DBL_MANT_DIG : FLT_MANT_DIG) - 1,
        .exponent_bias = (is_double ? DBL_MAX_EXP : FLT_MAX_EXP) - 1,
        .has_fma = plan->machine.has_multiply_add,
        .sets_errno = ir_writes_memory(call->origin),
        .is_paired = is_paired,
    };
    Inst *value = expander(&e, operand(call, 0));
    if (value)
        inst_replace(call, value);
}

static bool run(Plan *plan, const PassContext *context) {
    InstVec calls = {0};
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            if (is_math_inst(plan, inst))
                vec_push(plan->arena, &calls, inst);
    if (calls.count == 0)
        return false;

    /* Setting errno twice is the same as setting it once. */
    vec_each (call, calls)
        call->flags &= ~(unsigned)LANE_BY_LANE;
    analyze_shapes(plan);

    Expander **expanders = NEW_ARRAY(plan->arena, Expander *, calls.count);
    Map sines = {0}, cosines = {0}; /* by angle, as it was before any call was replaced */
    vec_each (call, calls) {
        Expander *expander = expanders[call_index] = choose_expander(plan, context, call);
        if (expander == expand_sin || expander == expand_cos)
            map_put(plan->arena, expander == expand_sin ? &sines : &cosines,
                    call->operands.items[0], call);
    }
    vec_each (call, calls) {
        const Inst *angle = call->operands.items[0];
        if (expanders[call_index])
            expand(plan, call, expanders[call_index],
                   map_get(&sines, angle) && map_get(&cosines, angle));
    }
    return true;
}

const Pass pass_math_calls = {.form = FORM_SCALAR, .before = ADDRESSES_SPLIT, .run = run};
