/* Calls that have a vector form: a `declare simd` variant, or a routine of a vector math library.
 */
#pragma once

#include "plan/plan.h"
#include "plan/vector_abi.h"

/* The ones that suit a call's arguments. */
typedef struct VectorForms {
    Variants variants;
    bool is_math; /* idle lanes may run, on harmless_argument */
} VectorForms;

/* The best way to run `lanes` lanes of a call, or null if it has to go lane by lane. */
const Variant *choose_vector_form(const Inst *call, unsigned lanes);

static inline unsigned calls_needed(const Variant *variant, unsigned lanes) {
    return (lanes + variant->lanes - 1) / variant->lanes;
}
