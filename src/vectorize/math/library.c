/* The routines of vector math libraries: the one that -fveclib= names, or else glibc's libmvec.
 *
 * LLVM is not told of that default. It would then use libmvec in loops that asked for nothing. */
#include "vectorize/math/math.h"

#include "bridge/memory.h"
#include "target/function_options.h"

#include <features.h>

#if defined __GLIBC__ && defined __x86_64__
#define GLIBC_MINOR __GLIBC_MINOR__
#else
#define GLIBC_MINOR 22 /* a cross compiler assumes the first release with libmvec */
#endif

static bool is_in_libmvec(const Plan *plan, const MathFunction *function) {
    unsigned release = options_of(plan->function).glibc_release ?: GLIBC_MINOR;
    return function->libmvec_since > 0 && function->libmvec_since <= release;
}

/* LLVM knows only a few of libmvec's routines for x86-64, so Weft's table serves even if
 * -fveclib= names it. */
static bool uses_libmvec(const Plan *plan) {
    const char *triple = LLVMGetTarget(LLVMGetGlobalParent(plan->function));
    if (!ir_has_vector_library(plan->analyses, plan->function))
        return string_after(triple, "x86_64") && strstr(triple, "linux-gnu");
    const char *sine = ir_vector_routine(plan->analyses, plan->function, "sinf", 4);
    return sine && string_equals(sine, "_ZGVbN4v_sinf");
}

static const char *routine_name(const Plan *plan, const Inst *inst, const Variant *variant) {
    const MathFunction *function = math_function(plan, inst->origin);
    const char *name =
        arena_format(plan->arena, "%s%s", function->name, lane_bits(inst->type) == 32 ? "f" : "");
    if (!uses_libmvec(plan))
        return ir_vector_routine(plan->analyses, plan->function, name, variant->lanes);
    if (!is_in_libmvec(plan, function))
        return NULL;
    return arena_format(plan->arena, "_ZGV%cN%u%s_%s", variant->isa, variant->lanes,
                        inst->operands.count == 2 ? "vv" : "v", name);
}

static bool has_plain_signature(const Inst *inst) {
    vec_each (argument, inst->operands)
        if (argument->type != inst->type)
            return false;
    LLVMTypeKind type = LLVMGetTypeKind(inst->type);
    return inst->op != OP_FREM && (type == LLVMFloatTypeKind || type == LLVMDoubleTypeKind);
}

Variants find_vector_math(const Plan *plan, const Inst *inst) {
    Variants found = {0};
    if (!has_plain_signature(inst) || !has_vector_abi(plan->function))
        return found;
    /* Other libraries do not say whether their 256-bit routines need AVX or AVX2. */
    for (const char *isa = uses_libmvec(plan) ? "bdce" : "bden"; *isa; isa++) {
        Variant variant = {.scalar = LLVMGetCalledValue(inst->origin),
                           .isa = *isa,
                           .has_plain_convention = true,
                           .parameters =
                               NEW_ARRAY(plan->arena, VariantParameter, inst->operands.count)};
        variant.lanes = variant_register_bits(&variant) / lane_bits(inst->type);
        if (can_call_variant(plan->function, &variant) &&
            (variant.name = routine_name(plan, inst, &variant)))
            vec_push(plan->arena, &found, variant);
    }
    return found;
}

bool is_in_named_library(const Plan *plan, const Inst *inst) {
    return ir_has_vector_library(plan->analyses, plan->function) &&
           find_vector_math(plan, inst).count > 0;
}

double harmless_argument(const Plan *plan, const Inst *inst) {
    return string_equals(math_function(plan, inst->origin)->name, "acosh") ? 1.5 : 0.5;
}
