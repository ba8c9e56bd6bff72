/* The vector function ABIs of x86-64 and AArch64: what the variants of a `declare simd` function
 * are called, and how lanes travel in registers. Where the documents leave room, this follows GCC.
 */
#pragma once

#include "bridge/ir.h"
#include "support/vec.h"

enum { VARIANT_MAX_LANES = 128 };

/* On a function with a variable linear step: for each parameter in the source, the size of what it
 * points to, or 1, with commas between. */
#define ATTRIBUTE_POINTEE_SIZES "weft-pointee-sizes"

typedef enum {
    PARAMETER_VECTOR,
    PARAMETER_UNIFORM,
    PARAMETER_LINEAR,         /* the first lane's value is passed */
    PARAMETER_LINEAR_POINTEE, /* linear(uval()): one address, of the first lane's value */
} ParameterKind;

typedef struct {
    ParameterKind kind;
    int64_t step;       /* in bytes, for a pointer */
    int step_parameter; /* the uniform parameter by which the step is multiplied, or -1 */
    bool is_reference;  /* with linear(val()): a vector of addresses, though the name says linear */
    unsigned pointee_bytes; /* if it points or refers to a scalar */
} VariantParameter;

typedef struct {
    const char *name;
    LLVMValueRef scalar;
    char isa; /* b, c, d and e for SSE2, AVX, AVX2 and AVX-512; n for NEON */
    bool is_masked;
    bool has_plain_convention; /* it may not save the extra registers that AArch64's variants do */
    unsigned lanes;
    VariantParameter *parameters; /* one for each parameter of `scalar` */
} Variant;

typedef VEC(Variant) Variants;

bool has_vector_abi(LLVMValueRef function); /* on its target */

/* The variants that a function is declared to have. If the ABI cannot express some of them, they
 * are left out and `*problem` says why. */
Variants variants_of(Arena *arena, LLVMValueRef scalar, const char **problem);

/* The target features that a variant needs, and its widest register in bits. */
const char *variant_features(const Variant *variant);
unsigned variant_register_bits(const Variant *variant);
bool can_call_variant(LLVMValueRef caller, const Variant *variant);

/* Finds the variant in the scalar function's module, or declares it there. */
LLVMValueRef declare_variant(Arena *arena, const Variant *variant);

/* A variant's values, apart from how they are passed. */
typedef struct {
    LLVMValueRef *arguments; /* <lanes x T> for a vector parameter, and T for the others */
    LLVMValueRef mask;       /* <lanes x i1>, or null */
} VariantInputs;

/* In the variant's own body. */
VariantInputs build_variant_entry(Arena *arena, LLVMBuilderRef builder, const Variant *variant);
void build_variant_return(Arena *arena, LLVMBuilderRef builder, const Variant *variant,
                          LLVMValueRef result);

/* Returns <lanes x T>, or null for a void function. */
LLVMValueRef build_variant_call(Arena *arena, LLVMBuilderRef builder, const Variant *variant,
                                VariantInputs inputs);

/* `count` lanes of a vector, from `first` on; those past its end are zero. And the reverse. */
LLVMValueRef build_lane_range(LLVMBuilderRef builder, LLVMValueRef vector, unsigned first,
                              unsigned count);
LLVMValueRef build_joined_lanes(LLVMBuilderRef builder, const LLVMValueRef *parts, unsigned count);

/* The size of what a C++ reference parameter refers to. */
uint64_t referred_size(LLVMValueRef function, unsigned parameter);

/* The type by which x86-64 sizes vectors and masks, and the
 * width of a lane that holds `type`, or 0 if none can. */
LLVMTypeRef characteristic_type(const Variant *variant);
unsigned lane_bits(LLVMTypeRef type);
