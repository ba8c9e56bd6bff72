/* Calls to the C math library.
 *
 * sqrt is an instruction, except that a negative argument must set errno:
 *
 *     y = call sqrtf(x)     =>     y = sqrt x
 *                                  if (x < 0) y = call sqrtf(x)
 */
#include "vectorize/math.h"

#include "bridge/memory.h"
#include "vectorize/passes.h"

static const double RARELY = 0.0001;

static void expand_square_root(Plan *plan, Inst *call) {
    Builder b = builder_before(plan, call);
    Inst *x = operand(call, 0);
    Inst *root = build_intrinsic(&b, "llvm.sqrt", x, NULL, NULL);
    root->fast_math = call->fast_math;
    Arms arms = build_if(&b, build_fcmp(&b, LLVMRealOLT, x, plan_float(plan, x->type, 0)), RARELY);
    inst_replace(call, join_values(&b, build_copy(&arms.then, call), root));
}

/* Whether `name` is `stem`, or its float version. */
static bool is_version_of(const char *name, const char *stem) {
    const char *suffix = string_after(name, stem);
    return suffix && (!*suffix || string_equals(suffix, "f"));
}

bool is_math_call(const Plan *plan, LLVMValueRef inst) {
    static const char *const stems[] = {
        "acos",  "acosh", "asin",  "asinh", "atan",  "atan2", "atanh", "cbrt",  "cos", "cosh",
        "erf",   "exp",   "exp10", "exp2",  "expm1", "fmod",  "hypot", "ldexp", "log", "log10",
        "log1p", "log2",  "pow",   "sin",   "sinh",  "sqrt",  "tan",   "tanh",
    };
    const char *name = LLVMIsACallInst(inst) ? ir_library_function(plan->analyses, inst) : NULL;
    for (unsigned i = 0; name && i < COUNT_OF(stems); i++)
        if (is_version_of(name, stems[i]))
            return true;
    return false;
}

static bool expand(Plan *plan, const PassContext *context, Inst *call) {
    (void)context;
    if (call->op != OP_CALL || !is_math_call(plan, call->origin))
        return false;
    /* Setting errno twice is the same as setting it once. */
    call->flags &= ~(unsigned)LANE_BY_LANE;
    if (is_version_of(ir_library_function(plan->analyses, call->origin), "sqrt"))
        expand_square_root(plan, call);
    return true;
}

const Pass pass_math_calls = {.name = "math-calls", .changes_flow = true, .visit_inst = expand};
