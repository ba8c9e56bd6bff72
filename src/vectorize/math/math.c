#include "vectorize/math/math.h"

#include "bridge/alias.h"
#include "bridge/ir.h"
#include "bridge/memory.h"
#include "plan/import.h"

static const MathFunction functions[] = {
    {"acos", 20, DOMAIN_ERROR, 35, expand_acos},
    {"acosh", 30, DOMAIN_ERROR, 35, NULL},
    {"asin", 20, DOMAIN_ERROR, 35, expand_asin},
    {"asinh", 40, RANGE_ERROR, 35, NULL},
    {"atan", 20, RANGE_ERROR, 35, expand_atan},
    {"atan2", 45, RANGE_ERROR, 35, expand_atan2},
    {"atanh", 40, EITHER_ERROR, 35, NULL},
    {"cbrt", 40, RANGE_ERROR, 35, expand_cbrt},
    {"cos", 18, DOMAIN_ERROR, 22, expand_cos},
    {"cosh", 25, RANGE_ERROR, 35, NULL},
    {"erf", 30, RANGE_ERROR, 35, NULL},
    {"erfc", 40, RANGE_ERROR, 35, NULL},
    {"exp", 14, RANGE_ERROR, 22, expand_exp},
    {"exp10", 20, RANGE_ERROR, 35, expand_exp10},
    {"exp2", 14, RANGE_ERROR, 35, expand_exp2},
    {"expm1", 30, RANGE_ERROR, 35, NULL},
    {"fmod", 40, DOMAIN_ERROR, 0, expand_fmod},
    {"hypot", 12, RANGE_ERROR, 35, expand_hypot},
    {"ldexp", 12, RANGE_ERROR, 0, expand_ldexp},
    {"llrint", 9, DOMAIN_ERROR, 0, expand_lrint},
    {"llround", 11, DOMAIN_ERROR, 0, expand_lround},
    {"log", 14, EITHER_ERROR, 22, expand_log},
    {"log10", 20, EITHER_ERROR, 35, expand_log10},
    {"log1p", 30, EITHER_ERROR, 35, NULL},
    {"log2", 14, EITHER_ERROR, 35, expand_log2},
    {"lrint", 9, DOMAIN_ERROR, 0, expand_lrint},
    {"lround", 11, DOMAIN_ERROR, 0, expand_lround},
    {"pow", 25, EITHER_ERROR, 22, expand_pow},
    {"remainder", 30, DOMAIN_ERROR, 0, NULL},
    {"sin", 18, DOMAIN_ERROR, 22, expand_sin},
    {"sinh", 40, RANGE_ERROR, 35, NULL},
    {"sqrt", 5, DOMAIN_ERROR, 0, expand_sqrt},
    {"tan", 40, DOMAIN_ERROR, 35, NULL},
    {"tanh", 40, RANGE_ERROR, 35, expand_tanh},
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
    /* LLVM does not know lrint and its kin, but clang tags what they write as errno. */
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(inst));
    if (callee && LLVMIsDeclaration(callee) && ir_type_tag(inst) &&
        type_is_integer(LLVMTypeOf(inst)))
        return ir_name(callee);
    return string_after(ir_intrinsic_name(inst), "llvm.")
               ?: ir_library_function(plan->analyses, inst);
}

static const MathFunction *function_named(const char *name) {
    for (unsigned i = 0; name && i < COUNT_OF(functions); i++)
        if (is_version_of(name, functions[i].name))
            return &functions[i];
    return NULL;
}

const MathFunction *math_function(const Plan *plan, LLVMValueRef inst) {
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

/* The rest of the library's functions that may set errno, which have no vector forms. */
static const char *const scalar_functions[] = {
    "cabs",   "cacos",   "cacosh", "carg",   "casin",  "casinh", "catan", "catanh",    "ccos",
    "ccosh",  "cexp",    "clog",   "cpow",   "csin",   "csinh",  "csqrt", "ctan",      "ctanh",
    "fdim",   "ilogb",   "j0",     "j1",     "jn",     "lgamma", "logb",  "nextafter", "nexttoward",
    "remquo", "scalbln", "scalbn", "sincos", "tgamma", "y0",     "y1",    "yn",
};

static bool is_any_version_of(const char *name, const char *stem) {
    const char *suffix = string_after(name, stem);
    return suffix && (!*suffix || is_one_of(suffix, "f l f128 _r f_r l_r"));
}

unsigned errors_by_name(LLVMValueRef call) {
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    if (!callee || !LLVMIsDeclaration(callee))
        return 0;
    for (unsigned i = 0; i < COUNT_OF(functions); i++)
        if (is_any_version_of(ir_name(callee), functions[i].name))
            return functions[i].errors;
    for (unsigned i = 0; i < COUNT_OF(scalar_functions); i++)
        if (is_any_version_of(ir_name(callee), scalar_functions[i]))
            return EITHER_ERROR;
    return 0;
}

bool is_math_call(const Plan *plan, LLVMValueRef inst) {
    return math_function(plan, inst);
}

bool is_exact_function(const MathFunction *function) {
    return function->expander == expand_sqrt || function->expander == expand_lrint ||
           function->expander == expand_lround;
}

bool is_complex_routine(LLVMValueRef inst) {
    return LLVMIsACallInst(inst) &&
           is_one_of(ir_name(LLVMGetCalledValue(inst)), "__mulsc3 __muldc3 __divsc3 __divdc3");
}

bool is_math_inst(const Plan *plan, const Inst *inst) {
    return (inst->op == OP_CALL || inst->op == OP_INTRINSIC || inst->op == OP_FREM) &&
           inst->is_original && is_math_call(plan, inst->origin);
}

double cycles_of_math(const Plan *plan, LLVMValueRef call) {
    if (ir_calls(call, "llvm.lrint.") || ir_calls(call, "llvm.llrint."))
        return 1;
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(call, 0));
    type = LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
    return math_function(plan, call)->cycles * (LLVMGetTypeKind(type) == LLVMFloatTypeKind ? 1 : 2);
}

bool may_approximate(const Request *request, const Inst *call) {
    return !request->options.exact_math &&
           (allows_vector_math(request) || (call->fast_math & LLVMFastMathApproxFunc));
}

const char *errno_function(const Plan *plan) {
    const char *triple = LLVMGetTarget(LLVMGetGlobalParent(plan->function));
    return strstr(triple, "android") ? "__errno"
           : strstr(triple, "linux") ? "__errno_location"
                                     : NULL;
}
