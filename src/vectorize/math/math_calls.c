/* Replace calls to the C math library with arithmetic, which works at any width on any target.
 *
 * Arguments that the arithmetic cannot handle, or that must set errno, take a branch:
 *
 *     y = call sqrtf(x)     =>     y = sqrt x
 *                                  if (x < 0) y = call sqrtf(x)
 *
 * All but sqrt round differently from the library, so the user must have allowed that. */
#include "vectorize/math/math.h"

#include "bridge/ir.h"
#include "bridge/memory.h"
#include "plan/import.h"
#include "vectorize/math/expansion.h"
#include "vectorize/passes.h"

#include <float.h>

typedef struct {
    const char *name;
    unsigned cycles;    /* roughly, of glibc's for float. That for double takes twice as long. */
    Expander *expander; /* for float and double */
} MathFunction;

static const MathFunction functions[] = {
    {"acos", 20, expand_acos},   {"acosh", 30, NULL},         {"asin", 20, expand_asin},
    {"asinh", 40, NULL},         {"atan", 20, expand_atan},   {"atan2", 45, expand_atan2},
    {"atanh", 40, NULL},         {"cbrt", 40, expand_cbrt},   {"cos", 18, expand_cos},
    {"cosh", 25, NULL},          {"erf", 30, NULL},           {"erfc", 40, NULL},
    {"exp", 14, expand_exp},     {"exp10", 20, expand_exp10}, {"exp2", 14, expand_exp2},
    {"expm1", 30, NULL},         {"fmod", 40, expand_fmod},   {"hypot", 12, expand_hypot},
    {"ldexp", 12, expand_ldexp}, {"log", 14, expand_log},     {"log10", 20, expand_log10},
    {"log1p", 30, NULL},         {"log2", 14, expand_log2},   {"pow", 25, expand_pow},
    {"sin", 18, expand_sin},     {"sinh", 40, NULL},          {"sqrt", 5, expand_sqrt},
    {"tan", 40, NULL},           {"tanh", 40, expand_tanh},
};

/* Whether `name` is `stem`, or its float version. */
static bool is_version_of(const char *name, const char *stem) {
    const char *suffix = string_after(name, stem);
    return suffix && (!*suffix || string_equals(suffix, "f"));
}

static const char *name_of_function(const Plan *plan, LLVMValueRef inst) {
    if (LLVMGetInstructionOpcode(inst) == LLVMFRem)
        return "fmod";
    if (!LLVMIsACallInst(inst) || string_equals(ir_intrinsic_name(inst), "llvm.sqrt"))
        return NULL;
    return string_after(ir_intrinsic_name(inst), "llvm.")
               ?: ir_library_function(plan->analyses, inst);
}

static const MathFunction *function_named(const char *name) {
    for (unsigned i = 0; name && i < COUNT_OF(functions); i++)
        if (is_version_of(name, functions[i].name))
            return &functions[i];
    return NULL;
}

static const MathFunction *math_function(const Plan *plan, LLVMValueRef inst) {
    return function_named(name_of_function(plan, inst));
}

bool calls_math_name(LLVMValueRef call) {
    LLVMValueRef callee = LLVMIsACallInst(call) ? LLVMIsAFunction(LLVMGetCalledValue(call)) : NULL;
    if (!callee || !LLVMIsDeclaration(callee))
        return false;
    size_t length;
    const char *name = LLVMGetValueName2(callee, &length);
    return function_named(name) || is_version_of(name, "sincos");
}

bool is_math_call(const Plan *plan, LLVMValueRef inst) {
    return math_function(plan, inst);
}

bool is_math_inst(const Plan *plan, const Inst *inst) {
    return (inst->op == OP_CALL || inst->op == OP_INTRINSIC || inst->op == OP_FREM) &&
           inst->is_original && is_math_call(plan, inst->origin);
}

const char *math_function_name(const Plan *plan, const Inst *inst) {
    return math_function(plan, inst->origin)->name;
}

double math_call_cycles(const Plan *plan, const Inst *inst) {
    return math_function(plan, inst->origin)->cycles * (type_bits(plan, inst->type) > 32 ? 2 : 1);
}

bool may_approximate(const Request *request, const Inst *call) {
    return !request->options.exact_math &&
           (allows_vector_math(request) || (call->fast_math & LLVMFastMathApproxFunc));
}

static Expander *choose_expander(const Plan *plan, const PassContext *context, const Inst *call) {
    LLVMTypeKind type = LLVMGetTypeKind(call->type);
    if (type != LLVMFloatTypeKind && type != LLVMDoubleTypeKind)
        return NULL;
    Expander *expander = math_function(plan, call->origin)->expander;
    if (expander == expand_sqrt)
        return expander;
    if (is_uniform(call) || !may_approximate(context->request, call))
        return NULL;
    return is_in_named_library(plan, call) ? NULL : expander;
}

/* Where it is no instruction, it is a call for each lane. */
static bool has_fused_multiply_add(TargetInfo *target, LLVMTypeRef element) {
    LLVMTypeRef type = LLVMVectorType(element, 2), arguments[] = {type, type, type};
    return target_intrinsic_cost(target, COST_THROUGHPUT, intrinsic_id("llvm.fma"), type, arguments,
                                 COUNT_OF(arguments)) <= 4;
}

static void expand(Plan *plan, TargetInfo *target, Inst *call, Expander *expander, bool is_paired) {
    bool is_double = LLVMGetTypeKind(call->type) == LLVMDoubleTypeKind;
    Expansion e = {
        .b = builder_before(plan, call),
        .call = call,
        .type = call->type,
        .bits_type = int_type(plan, type_bits(plan, call->type)),
        .is_double = is_double,
        .fraction_bits = (is_double ? DBL_MANT_DIG : FLT_MANT_DIG) - 1,
        .exponent_bias = (is_double ? DBL_MAX_EXP : FLT_MAX_EXP) - 1,
        .has_fma = has_fused_multiply_add(target, call->type),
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
            expand(plan, context->target, call, expanders[call_index],
                   map_get(&sines, angle) && map_get(&cosines, angle));
    }
    return true;
}

const Pass pass_math_calls = {.form = FORM_SCALAR, .before = ADDRESSES_SPLIT, .run = run};
