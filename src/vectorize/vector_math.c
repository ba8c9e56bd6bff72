/* The routines of vector math libraries: the one that -fveclib= names, or else glibc's libmvec.
 *
 * LLVM is not told of that default. It would then use libmvec in loops that asked for nothing. */
#include "vectorize/vector_calls.h"

#include "bridge/memory.h"
#include "plan/import.h"
#include "vectorize/math.h"

#include <features.h>

#if defined __GLIBC__ && defined __x86_64__
#define GLIBC_MINOR __GLIBC_MINOR__
#else
#define GLIBC_MINOR 22 /* a cross compiler assumes the first release with libmvec */
#endif

/* The release of glibc 2 that added each, for float and double alike. */
static const struct {
    const char *name;
    unsigned since;
} libmvec[] = {
    {"cos", 22},   {"exp", 22},   {"log", 22},   {"pow", 22},   {"sin", 22},   {"acos", 35},
    {"acosh", 35}, {"asin", 35},  {"asinh", 35}, {"atan", 35},  {"atan2", 35}, {"atanh", 35},
    {"cbrt", 35},  {"cosh", 35},  {"erf", 35},   {"erfc", 35},  {"exp10", 35}, {"exp2", 35},
    {"expm1", 35}, {"hypot", 35}, {"log10", 35}, {"log1p", 35}, {"log2", 35},  {"sinh", 35},
    {"tan", 35},   {"tanh", 35},
};

static bool is_in_libmvec(const char *name, bool is_float) {
    for (unsigned i = 0; i < COUNT_OF(libmvec); i++) {
        const char *suffix = string_after(name, libmvec[i].name);
        if (suffix && string_equals(suffix, is_float ? "f" : ""))
            return libmvec[i].since <= GLIBC_MINOR;
    }
    return false;
}

/* The C library's name for what an instruction computes, or null. */
static const char *scalar_name(const Plan *plan, const Inst *inst) {
    if (inst->op == OP_CALL)
        return is_math_call(plan, inst->origin) ? ir_library_function(plan->analyses, inst->origin)
                                                : NULL;
    const char *stem = inst->origin ? string_after(ir_intrinsic_name(inst->origin), "llvm.") : NULL;
    if (!stem || LLVMGetIntrinsicID(LLVMGetCalledValue(inst->origin)) != inst->detail)
        return NULL;
    return arena_format(plan->arena, "%s%s", stem, type_bits(plan, inst->type) == 32 ? "f" : "");
}

static const char *routine_name(const Plan *plan, const char *name, const Variant *variant,
                                unsigned arguments) {
    if (ir_has_vector_library(plan->analyses, plan->function))
        return ir_vector_routine(plan->analyses, plan->function, name, variant->lanes);
    const char *triple = LLVMGetTarget(LLVMGetGlobalParent(plan->function));
    if (variant->isa == 'n' || !strstr(triple, "linux-gnu"))
        return NULL;
    return arena_format(plan->arena, "_ZGV%cN%u%s_%s", variant->isa, variant->lanes,
                        arguments == 2 ? "vv" : "v", name);
}

Variants find_vector_math(const Plan *plan, const Inst *inst) {
    Variants found = {0};
    unsigned bits = type_is_float(inst->type) ? lane_bits(inst->type) : 0;
    const char *name = bits && has_vector_abi(plan->function) ? scalar_name(plan, inst) : NULL;
    if (!name || !is_in_libmvec(name, bits == 32))
        return found;
    bool has_library = ir_has_vector_library(plan->analyses, plan->function);
    /* Other libraries do not say whether their 256-bit routines need AVX or AVX2. */
    for (const char *isa = has_library ? "bden" : "bdce"; *isa; isa++) {
        Variant variant = {.scalar = LLVMGetCalledValue(inst->origin),
                           .isa = *isa,
                           .has_plain_convention = true,
                           .parameters =
                               NEW_ARRAY(plan->arena, VariantParameter, inst->operands.count)};
        variant.lanes = variant_register_bits(&variant) / bits;
        if (can_call_variant(plan->function, &variant) &&
            (variant.name = routine_name(plan, name, &variant, inst->operands.count)))
            vec_push(plan->arena, &found, variant);
    }
    return found;
}
