/* Math functions as plan instructions, and the arithmetic that they are written in.
 *
 * Nothing built here has fast-math flags, since the order of the roundings matters. */
#pragma once

#include "plan/builder.h"

typedef struct {
    unsigned count;
    double items[12];
} Terms;

/* One call that is being replaced. */
typedef struct {
    Builder b;
    const Inst *call;
    LLVMTypeRef type, bits_type;
    bool is_double;
    int fraction_bits, exponent_bias;
    bool has_fma;
    bool sets_errno;
    bool is_paired; /* the plan takes both the sine and the cosine of its argument */
} Expansion;

/* The table in coefficients.h that suits the call's type. */
#define TERMS(e, name) ((e)->is_double ? &name##_DOUBLE : &name##_FLOAT)

/* Each builds the value of the call at the cursor, or builds nothing and returns null. */
typedef Inst *Expander(Expansion *e, Inst *x);
Expander expand_fmod, expand_ldexp;                           /* algebraic.c */
Expander expand_asin, expand_acos, expand_atan, expand_atan2; /* arcs.c */
Expander expand_exp, expand_exp2, expand_exp10, expand_tanh;  /* exponential.c */
Expander expand_log, expand_log2, expand_log10;               /* logarithm.c */
Expander expand_pow;                                          /* power.c */
Expander expand_sqrt, expand_cbrt, expand_hypot;              /* roots.c */
Expander expand_sin, expand_cos;                              /* trigonometric.c */
Expander expand_lrint, expand_lround;                         /* whole_numbers.c */

/* Cutting off its fraction then rounds x as `round` does. */
Inst *build_pushed_outward(Builder *b, Inst *x);

Inst *real(Expansion *e, double value);
Inst *real_add(Expansion *e, Inst *a, Inst *b);
Inst *real_sub(Expansion *e, Inst *a, Inst *b);
Inst *real_mul(Expansion *e, Inst *a, Inst *b);
Inst *real_div(Expansion *e, Inst *a, Inst *b);
Inst *real_neg(Expansion *e, Inst *x);
Inst *real_abs(Expansion *e, Inst *x);
Inst *real_sqrt(Expansion *e, Inst *x);
Inst *mul_add(Expansion *e, Inst *a, Inst *b, Inst *addend); /* fused if the target has that */
Inst *compare(Expansion *e, Inst *x, LLVMRealPredicate predicate, double bound);
Inst *both(Expansion *e, Inst *a, Inst *b);
Inst *either(Expansion *e, Inst *a, Inst *b);
Inst *at_least(Expansion *e, Inst *x, double bound); /* these two keep a NaN */
Inst *at_most(Expansion *e, Inst *x, double bound);
Inst *polynomial_at(Expansion *e, const Terms *coefficients, Inst *x);

Inst *widened(Expansion *e, Inst *x); /* from float to double, and back */
Inst *narrowed(Expansion *e, Inst *x);
Inst *bits_of(Expansion *e, Inst *x);
Inst *from_bits(Expansion *e, Inst *bits);
int64_t bits_of_constant(const Expansion *e, double value);
Inst *top_bit_of(Expansion *e, Inst *bits);
Inst *has_top_bit(Expansion *e, Inst *bits);
Inst *fits_in_digits(Expansion *e, Inst *x, int digits); /* binary ones, if it is normal */
Inst *flip_bits(Expansion *e, Inst *x, Inst *bits);
Inst *flip_sign(Expansion *e, Inst *x, Inst *if_negative);
Inst *with_exponent_field(Expansion *e, Inst *field); /* a power of two, from field's low bits */

/* The integer nearest to a value, which must be below 2^(fraction_bits - 1) in size. */
typedef struct {
    Inst *value; /* in floating point */
    Inst *bits;  /* its low bits are those of the integer plus `offset` */
} Rounded;
Rounded round_value(Expansion *e, Inst *x);
Rounded round_product(Expansion *e, Inst *x, Inst *factor, int offset);

/* x^n for an n from 0 to below 2^digits. No step rounds if the result is a number of the type. */
Inst *power_by_squaring(Expansion *e, Inst *x, Rounded n, int digits);

/* x - n * c, where c is the sum of `pieces`. */
Inst *subtract_multiple(Expansion *e, Inst *x, Inst *n, const Terms *pieces);

/* What is built between these two runs only for lanes where the condition holds, and is skipped
 * when there are none. end_rare gives `rare` in those lanes and `usual` in the others. */
Builder begin_rare(Expansion *e, Inst *condition);
Inst *end_rare(Expansion *e, Builder after, Inst *rare, Inst *usual);

/* `usual`, but the scalar function's own result in lanes where the condition holds. */
Inst *call_library_if(Expansion *e, Inst *condition, Inst *usual);

/* If the condition holds in any lane, sets errno as the function does for that argument. */
void set_errno_if(Expansion *e, Inst *condition, double argument);
void set_errno_of_pair_if(Expansion *e, Inst *condition, double first, double second);

/* Whether `y` is zero or subnormal though `x` is not zero, which the library may call an error. */
Inst *may_have_underflowed(Expansion *e, Inst *y, Inst *x);

/* exponential.c, for pow: (1 + r * tail(r)) * 2^n, for an n from round_exponent. The result is
 * right from lowest_exponent, where it is zero, to highest_exponent. */
int lowest_exponent(const Expansion *e);
int highest_exponent(const Expansion *e);
int vanishing_exponent(const Expansion *e); /* from there on down, libraries may set errno */
Rounded round_exponent(Expansion *e, Inst *x, Inst *factor);
Inst *scaled_exp(Expansion *e, const Terms *tail, Inst *r, Rounded n);

/* logarithm.c, for pow: a positive normal x as 2^exponent * (1 + fraction), the second factor
 * being between sqrt(1/2) and sqrt(2). */
typedef struct {
    Inst *exponent, *fraction;
} Factors;
Factors factorize(Expansion *e, Inst *x);
Inst *is_not_positive_normal(Expansion *e, Inst *x);
