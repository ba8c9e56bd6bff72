/* Keep fixed-point products of shorts in lanes of 16 bits.
 *
 *     trunc ((a * b + 16384) >> 15)                    =>     rounded-product a, b
 *     clamp (x + ((a * b + 16384) >> 15))              =>     sadd.sat x, (rounded-product a, b)
 *     clamp ((a * b + c * d + bias) >> 12)             =>     scaled-sum(12) a, b, c, d, bias
 *
 * LLVM moves powers of two between the factors, the bias and the shift, so those are read off first
 * and compared afterwards. The one product that does not fit is that of -32768 with itself. */
#include "bridge/memory.h"
#include "vectorize/analysis/ranges.h"
#include "vectorize/analysis/widths.h"
#include "vectorize/pass/pass.h"

enum { MAX_PRODUCTS = 2 };

static const Range SHORTS = {INT16_MIN, INT16_MAX};

/* value << scale. The value fits a short. */
typedef struct {
    Inst *value; /* null for a constant */
    int64_t constant;
    int scale;
    Range range;
} ShortFactor;

/* (products + bias) >> shift */
typedef struct {
    ShortFactor factors[MAX_PRODUCTS][2];
    unsigned count;
    int64_t bias;
    int shift;
    bool has_wide_product; /* that no short holds */
} Scaled;

static bool fits(Plan *plan, const Inst *value) {
    return is_within(range_of_integer(plan, value), SHORTS);
}

static ShortFactor constant_factor(int64_t constant) {
    int scale = constant ? __builtin_ctzll((uint64_t)constant) : 0;
    return (ShortFactor){NULL, constant >> scale, scale, {constant >> scale, constant >> scale}};
}

/* A value from outside the loop has had its shift hoisted, but still shows it in its low bits. */
static bool read_factor(Plan *plan, Inst *value, ShortFactor *factor) {
    int64_t amount;
    *factor = (ShortFactor){value, .range = range_of_integer(plan, value)};
    if (is_constant(value, &amount)) {
        *factor = constant_factor(amount);
    } else if (value->op == OP_SHL && is_constant(operand(value, 1), &amount) &&
               (uint64_t)amount < 16 && fits(plan, operand(value, 0))) {
        *factor = (ShortFactor){operand(value, 0), .scale = (int)amount,
                                .range = range_of_integer(plan, operand(value, 0))};
    } else if (value->op == OP_INPUT) {
        int zeros = (int)ir_known_trailing_zeros(value->origin, plan->function);
        Builder b = builder_at_start(plan, plan->entry);
        if (zeros > 0 && zeros < 16) {
            Range range = {factor->range.least >> zeros, factor->range.greatest >> zeros};
            *factor = (ShortFactor){build_binary_int(&b, OP_ASHR, value, zeros), .scale = zeros,
                                    .range = range};
        }
    }
    return is_within(factor->range, SHORTS);
}

static bool read_terms(Plan *plan, Inst *value, Scaled *scaled, unsigned *budget) {
    int64_t constant;
    if (is_constant(value, &constant))
        return !__builtin_add_overflow(scaled->bias, constant, &scaled->bias);
    if (value->op == OP_ADD && !fits(plan, value))
        return spend(budget) && read_terms(plan, operand(value, 0), scaled, budget) &&
               read_terms(plan, operand(value, 1), scaled, budget);
    if (scaled->count == MAX_PRODUCTS)
        return false;
    ShortFactor *factors = scaled->factors[scaled->count++];
    factors[1] = constant_factor(1);
    if (value->op != OP_MUL)
        return read_factor(plan, value, &factors[0]);
    scaled->has_wide_product |= extension_from(plan, value, 16) == OP_COUNT;
    return read_factor(plan, operand(value, 0), &factors[0]) &&
           read_factor(plan, operand(value, 1), &factors[1]);
}

static bool read_scaled(Plan *plan, const Inst *shift, Scaled *scaled) {
    int64_t amount;
    unsigned budget = 2 * MAX_PRODUCTS;
    *scaled = (Scaled){.count = 0};
    if ((shift->op != OP_ASHR && shift->op != OP_LSHR) || type_bits(plan, shift->type) < 32 ||
        type_bits(plan, shift->type) > 64 || !is_constant(operand(shift, 1), &amount) ||
        amount < 1 || amount > 31)
        return false;
    scaled->shift = (int)amount;
    return read_terms(plan, operand(shift, 0), scaled, &budget) && scaled->has_wide_product;
}

static Range range_after(ShortFactor factor, int scale) {
    return range_of_product(factor.range, (Range){INT64_C(1) << scale, INT64_C(1) << scale});
}

/* Gives one of the factors a power of two, if it has room. The other has none. */
static bool share_scale(ShortFactor *factors, int scale) {
    for (unsigned i = 2; i-- > 0 && scale >= 0 && scale < 16;) {
        if (!is_within(range_after(factors[i], scale), SHORTS))
            continue;
        factors[i].scale = scale;
        factors[!i].scale = 0;
        return true;
    }
    return false;
}

static Inst *build_factor(Builder *b, ShortFactor factor) {
    LLVMTypeRef type = int_type(b->plan, 16);
    if (!factor.value)
        return plan_int(b->plan, type, factor.constant * (INT64_C(1) << factor.scale));
    return build_binary_int(b, OP_SHL, build_truncated(b, factor.value, type), factor.scale);
}

/* What a shift computes, as a rounded product; or null. */
static Inst *build_rounded(Builder *b, const Inst *shift, Overflow overflow) {
    Scaled scaled;
    ShortFactor *factors = scaled.factors[0];
    if (!b->plan->machine.has_rounded_product || !read_scaled(b->plan, shift, &scaled) ||
        scaled.count > 1 || scaled.bias != INT64_C(1) << (scaled.shift - 1) ||
        !share_scale(factors, 15 - scaled.shift + factors[0].scale + factors[1].scale))
        return NULL;
    /* Past the low 16 bits, the source's own sum may have wrapped. */
    if (scaled.shift + 16 + (overflow != OVERFLOW_WRAPS) > (int)type_bits(b->plan, shift->type))
        return NULL;
    bool may_overflow = range_after(factors[0], factors[0].scale).least == INT16_MIN &&
                        range_after(factors[1], factors[1].scale).least == INT16_MIN;
    Inst *product = build_inst(b, OP_ROUNDED_PRODUCT, int_type(b->plan, 16),
                               build_factor(b, factors[0]), build_factor(b, factors[1]), NULL);
    product->detail = may_overflow ? overflow : OVERFLOW_NEVER;
    return product;
}

/* With no bias, the bits come from the two halves of the product. Only its doubled upper half can
 * overflow, and then with a lower half of zero. */
static Inst *build_from_halves(Builder *b, const Inst *shift, bool saturates) {
    Scaled scaled;
    ShortFactor *factors = scaled.factors[0];
    if (!b->plan->machine.is_x86 || !read_scaled(b->plan, shift, &scaled) || scaled.count > 1 ||
        scaled.bias != 0 || width_of_data(b->plan, shift) > 16 ||
        (saturates && (scaled.shift != 15 || factors[0].scale + factors[1].scale != 0)))
        return NULL;
    int amount = scaled.shift - factors[0].scale - factors[1].scale;
    if (amount < 1 || scaled.shift > 16)
        return NULL;
    factors[0].scale = factors[1].scale = 0;
    Inst *x = build_factor(b, factors[0]), *y = build_factor(b, factors[1]);
    Inst *high = build_inst(b, OP_HIGH_PRODUCT, x->type, x, y, NULL);
    if (amount == 16)
        return high;
    high = saturates ? build_intrinsic(b, "llvm.sadd.sat", high, high, NULL)
                     : build_binary_int(b, OP_SHL, high, 16 - amount);
    return build_binary(b, OP_OR, high,
                        build_binary_int(b, OP_LSHR, build_binary(b, OP_MUL, x, y), amount));
}

/* The instruction always has two products. A spare one may take the bias. */
static Inst *build_two_products(Builder *b, Scaled scaled) {
    Plan *plan = b->plan;
    if (scaled.count == 1) {
        bool takes_bias = is_within((Range){scaled.bias, scaled.bias}, SHORTS);
        scaled.factors[1][0] = constant_factor(1);
        scaled.factors[1][1] = constant_factor(takes_bias ? scaled.bias : 0);
        scaled.bias = takes_bias ? 0 : scaled.bias;
    }
    InstVec operands = {0};
    for (unsigned i = 0; i < MAX_PRODUCTS; i++) {
        ShortFactor *pair = scaled.factors[i];
        bool swaps = pair[1].value && !is_uniform(pair[1].value);
        vec_push(plan->arena, &operands, build_factor(b, pair[swaps]));
        vec_push(plan->arena, &operands, build_factor(b, pair[!swaps]));
    }
    vec_push(plan->arena, &operands, plan_int(plan, int_type(plan, 32), scaled.bias));
    Inst *sum = build_inst(b, OP_SCALED_SUM, int_type(plan, 16), NULL, NULL, NULL);
    sum->operands = operands;
    sum->detail = scaled.shift;
    return sum;
}

/* For a value that is clamped to the shorts, or else fits them. Adding after a shift is adding more
 * before it. */
static Inst *build_scaled_sum(Builder *b, Inst *shift, Inst *addend, bool is_clamped) {
    Plan *plan = b->plan;
    Scaled scaled;
    if (!plan->machine.is_x86 || (is_clamped && shift->op != OP_ASHR) ||
        !read_scaled(plan, shift, &scaled) || width_of_data(plan, shift) > 16)
        return NULL;
    if (addend) {
        if (scaled.count == MAX_PRODUCTS || !read_factor(plan, addend, &scaled.factors[1][0]))
            return NULL;
        scaled.factors[scaled.count++][1] = constant_factor(INT64_C(1) << scaled.shift);
    }
    Range total = {scaled.bias, scaled.bias};
    for (unsigned i = 0; i < scaled.count; i++) {
        ShortFactor *pair = scaled.factors[i];
        if (!share_scale(pair, pair[0].scale + pair[1].scale))
            return NULL;
        total = range_of_sum(total, range_of_product(range_after(pair[0], pair[0].scale),
                                                     range_after(pair[1], pair[1].scale)));
        /* Otherwise it wraps just as the source does, whose own sum may lack the last term. */
        if ((addend || type_bits(plan, shift->type) > 32) && !is_within(total, signed_values(32)))
            return NULL;
    }
    Range result = {total.least >> scaled.shift, total.greatest >> scaled.shift};
    if (!is_clamped && (!is_within(result, SHORTS) || scaled.shift > 16 ||
                        (scaled.shift == 16 && !scaled.bias && scaled.count == 1)))
        return NULL;
    return build_two_products(b, scaled);
}

/* A rounded product may be 32768, but its negation always fits. */
static Inst *build_saturated_sum(Builder *b, Inst *other, const Inst *shift, bool subtracts) {
    Overflow overflow = fits(b->plan, shift) ? OVERFLOW_WRAPS : OVERFLOW_SATURATES;
    Inst *product = shift->op == OP_ASHR ? build_rounded(b, shift, overflow) : NULL;
    if (!product)
        return NULL;
    if (product->detail == OVERFLOW_SATURATES) {
        product->detail = OVERFLOW_WRAPS;
        product = build_binary(b, OP_SUB, plan_int(b->plan, product->type, 0), product);
        subtracts = !subtracts;
    }
    return build_intrinsic(b, subtracts ? "llvm.ssub.sat" : "llvm.sadd.sat",
                           build_truncated(b, other, product->type), product, NULL);
}

static Inst *build_clamped(Builder *b, Inst *value) {
    if (value->op == OP_ASHR) {
        Inst *product =
            build_rounded(b, value, OVERFLOW_SATURATES) ?: build_from_halves(b, value, true);
        return product ?: build_scaled_sum(b, value, NULL, true);
    }
    unsigned sides = value->op == OP_ADD ? 2 : value->op == OP_SUB ? 1 : 0;
    for (unsigned side = 0; side < sides; side++) {
        Inst *other = operand(value, side), *shift = operand(value, !side), *result = NULL;
        if (fits(b->plan, other))
            result = build_saturated_sum(b, other, shift, value->op == OP_SUB);
        if (!result && value->op == OP_ADD)
            result = build_scaled_sum(b, shift, other, true);
        if (result)
            return result;
    }
    return NULL;
}

/* What is clamped to the shorts, on each side where it could leave them; or null. */
static Inst *under_clamps(Plan *plan, Inst *value) {
    Range missing = SHORTS;
    for (unsigned i = 0; i < 2; i++) {
        if (is_intrinsic(value, "llvm.smin") && is_constant_equal(operand(value, 1), INT16_MAX))
            missing.greatest = INT64_MAX;
        else if (is_intrinsic(value, "llvm.smax") &&
                 is_constant_equal(operand(value, 1), INT16_MIN))
            missing.least = INT64_MIN;
        else
            break;
        value = operand(value, 0);
    }
    return is_within(range_of_integer(plan, value), missing) ? value : NULL;
}

static bool stays_narrow(InstVec users) {
    vec_each (user, users)
        if (user->op != OP_TRUNC && user->op != OP_INTRINSIC)
            return false;
    return true;
}

/* The shorts that an instruction's value is extended from, or truncated to; or null. */
static Inst *build_shorts(Builder *b, Inst *inst, const InstVec *users) {
    Plan *plan = b->plan;
    if (inst->op == OP_TRUNC || inst->op == OP_ASHR) {
        Inst *shift = inst->op == OP_TRUNC ? operand(inst, 0) : inst;
        if (inst->op == OP_TRUNC ? type_bits(plan, inst->type) > 16 : !fits(plan, inst))
            return NULL;
        Inst *rounded =
            build_rounded(b, shift, OVERFLOW_WRAPS) ?: build_from_halves(b, shift, false);
        return rounded || (shift == inst && !stays_narrow(users[inst->id]))
                   ? rounded
                   : build_scaled_sum(b, shift, NULL, false);
    }
    Inst *clamped = inst->op == OP_INTRINSIC ? under_clamps(plan, inst) : NULL;
    return clamped && clamped != inst ? build_clamped(b, clamped) : NULL;
}

/* For a rounded product that stays wide, as in a sum. */
static Inst *build_twice_negated(Builder *b, const Inst *shift) {
    Inst *product = build_rounded(b, shift, OVERFLOW_SATURATES);
    if (!product)
        return NULL;
    product->detail = OVERFLOW_WRAPS;
    product = build_binary(b, OP_SUB, plan_int(b->plan, product->type, 0), product);
    return build_binary(b, OP_SUB, plan_int(b->plan, shift->type, 0),
                        build_resize(b, product, shift->type));
}

/* Users go first, so that a clamp takes in the product under it. */
static bool run(Plan *plan, const PassContext *context) {
    (void)context;
    InstVec insts = plan_list_insts(plan);
    unsigned known = plan->inst_count;
    const InstVec *users = plan_find_users(plan->arena, plan);
    vec_each_reversed (inst, insts) {
        if ((inst->op != OP_TRUNC && inst->op != OP_ASHR && inst->op != OP_INTRINSIC) ||
            !is_varying(inst) || !type_is_integer(inst->type))
            continue;
        Builder b = builder_before(plan, inst);
        Inst *shorts = build_shorts(&b, inst, users);
        Inst *result = shorts                ? build_resize(&b, shorts, inst->type)
                       : inst->op == OP_ASHR ? build_twice_negated(&b, inst)
                                             : NULL;
        if (result)
            inst_replace(inst, result);
    }
    return plan->inst_count > known;
}

const Pass pass_fixed_point = {
    .form = FORM_SCALAR,
    .before = REREADS_MARKED,
    .needs = PLAN_SHAPES,
    .keeps = PLAN_FLOW,
    .run = run,
};
