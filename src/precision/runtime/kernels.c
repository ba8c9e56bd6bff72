/* Every function of a real number here splits it into a 32-bit mantissa and an exponent, and
 * applies a polynomial to the mantissa. The polynomials interpolate at Chebyshev points, and are
 * evaluated in a variable from -1/2 to 1/2, so that each step takes just the high word of one
 * product. There is no division and no table. */
#include "kernels.h"

#define INLINED __attribute__((always_inline))
#define SHARED __attribute__((noinline))
#define SWAP(address, old, new)                                                                    \
    __atomic_compare_exchange_n(address, old, new, 1, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)
#define POLYNOMIAL(t, ...)                                                                         \
    horner(t, (const int32_t[]){__VA_ARGS__}, sizeof((int32_t[]){__VA_ARGS__}) / sizeof(int32_t))

/* The number mantissa * 2^exponent. */
typedef struct {
    uint32_t mantissa;
    int exponent;
} Scaled;

INLINED static uint32_t high_word(uint32_t a, uint32_t b) {
    return (uint32_t)((uint64_t)a * b >> 32);
}

/* `t` is Q32. The result has the coefficients' scale, and may use the sign bit. */
INLINED static uint32_t horner(int32_t t, const int32_t *coefficients, unsigned count) {
    uint32_t sum = (uint32_t)coefficients[0];
#pragma clang loop unroll(full)
    for (unsigned i = 1; i < count; i++)
        sum = (uint32_t)coefficients[i] + (uint32_t)((int64_t)(int32_t)sum * t >> 32);
    return sum;
}

/* Maps [0, 1) in Q32 to [-1/2, 1/2). */
INLINED static int32_t centred(uint32_t x) {
    return (int32_t)(x ^ 0x80000000U);
}

INLINED static uint64_t magnitude(int64_t x, int is_wide) {
    if (is_wide)
        return x < 0 ? -(uint64_t)x : (uint64_t)x;
    return (int32_t)x < 0 ? -(uint32_t)x : (uint32_t)x;
}

/* Sets the mantissa's top bit, unless x is zero. */
INLINED static Scaled normalize(uint64_t x, int is_wide) {
    if (is_wide) {
        int zeros = __builtin_clzll(x | 1);
        return (Scaled){(uint32_t)(x << zeros >> 32), 32 - zeros};
    }
    int zeros = __builtin_clz((uint32_t)x | 1);
    return (Scaled){(uint32_t)x << zeros, -zeros};
}

INLINED static int32_t shift_narrow(uint32_t x, int left) {
    if (left < 0)
        return left <= -32 ? 0 : (int32_t)(x >> -left);
    if (left > 31)
        return x ? INT32_MAX : 0;
    return x >> (31 - left) ? INT32_MAX : (int32_t)(x << left);
}

INLINED static int64_t shift_wide(uint64_t x, int left) {
    if (left < 0)
        return left <= -64 ? 0 : (int64_t)(x >> -left);
    if (left > 63)
        return x ? INT64_MAX : 0;
    return x >> (63 - left) ? INT64_MAX : (int64_t)(x << left);
}

INLINED static int64_t denormalize(Scaled x, int is_negative, int is_wide) {
    if (is_wide) {
        int64_t wide = shift_wide(x.mantissa, x.exponent);
        return is_negative ? -wide : wide;
    }
    int32_t narrow = shift_narrow(x.mantissa, x.exponent);
    return is_negative ? -narrow : narrow;
}

/* Rounding to a float's 24 bits takes away a smaller error, if the true result has no more. */
INLINED static uint32_t rounded(uint32_t mantissa, int dropped) {
    return (mantissa + (1U << (dropped - 1))) >> dropped << dropped;
}

/* Zeros and subnormal numbers need no case of their own: formats stop far short of them. */
INLINED int64_t weft_fixed_from_float(uint32_t bits, int fraction, int is_wide) {
    Scaled x = {bits << 8 | 0x80000000U, (int)(bits >> 23 & 0xff) - 127 - 31 + fraction};
    return denormalize(x, (int32_t)bits < 0, is_wide);
}

INLINED int32_t weft_fixed_from_float_within(uint32_t bits, uint32_t most, int fraction) {
    uint32_t size = (bits & INT32_MAX) < most ? bits & INT32_MAX : most;
    uint32_t right = (uint32_t)(127 + 31 - fraction) - (size >> 23);
    int32_t x = right > 31 ? 0 : (int32_t)((size << 8 | 0x80000000U) >> right);
    return (int32_t)bits < 0 ? -x : x;
}

INLINED int64_t weft_fixed_from_double(uint64_t bits, int fraction, int is_wide) {
    uint64_t mantissa = bits << 11 | 1ULL << 63;
    int exponent = (int)(bits >> 52 & 0x7ff) - 1023 - 63 + fraction;
    if (!is_wide)
        return denormalize((Scaled){(uint32_t)(mantissa >> 32), exponent + 32}, (int64_t)bits < 0,
                           0);
    int64_t x = shift_wide(mantissa, exponent);
    return (int64_t)bits < 0 ? -x : x;
}

/* In both of these the mantissa's leading one, and any carry from rounding, add to the exponent. */
INLINED uint32_t weft_fixed_to_float(int64_t x, int fraction, int is_wide) {
    Scaled size = normalize(magnitude(x, is_wide), is_wide);
    uint32_t exponent = (uint32_t)(size.exponent + 31 - fraction + 126);
    uint32_t bits = (exponent << 23) + (((size.mantissa >> 7) + 1) >> 1);
    return x == 0 ? 0 : bits | (x < 0 ? 0x80000000U : 0);
}

INLINED uint64_t weft_fixed_to_double(int64_t x, int fraction, int is_wide) {
    uint64_t size = magnitude(x, is_wide);
    Scaled top = normalize(size, is_wide);
    uint64_t mantissa =
        is_wide ? ((size << (32 - top.exponent) >> 10) + 1) >> 1 : (uint64_t)top.mantissa << 21;
    uint64_t bits = ((uint64_t)(top.exponent + 31 - fraction + 1022) << 52) + mantissa;
    return x == 0 ? 0 : bits | (x < 0 ? 1ULL << 63 : 0);
}

/* From [1/2, 1) in Q32 to Q30: eight good bits, then two of Newton's steps. */
SHARED static uint32_t weft_reciprocal(uint32_t x) {
    uint32_t guess = POLYNOMIAL(centred(x << 1), -476391520, 714587280, -952783040, 1429174560);
    for (int step = 0; step < 2; step++)
        guess = (uint32_t)((uint64_t)guess * (0x80000000U - high_word(x, guess)) >> 30);
    return guess;
}

INLINED static Scaled quotient(uint64_t a, uint64_t b, int are_wide) {
    Scaled top = normalize(a, are_wide), bottom = normalize(b | (b == 0), are_wide);
    return (Scaled){high_word(top.mantissa, weft_reciprocal(bottom.mantissa)),
                    top.exponent - bottom.exponent - 30};
}

INLINED int64_t weft_fixed_divide(int64_t a, int64_t b, int shift, int operands_are_wide,
                                  int is_wide) {
    Scaled size = quotient(magnitude(a, operands_are_wide), magnitude(b, operands_are_wide),
                           operands_are_wide);
    size.mantissa = rounded(size.mantissa, 6);
    size.exponent += shift;
    return denormalize(size, (a ^ b) < 0, is_wide);
}

/* From [1/2, 1) in Q32, halved if asked, to Q31. */
SHARED static uint32_t weft_root(uint32_t x, int halve) {
    const uint32_t root_of_half = 3037000500U;
    uint32_t result = POLYNOMIAL(centred(x << 1), -1142078, 2091512, -3310870, 6630888, -14352768,
                                 34444934, -103320805, 619925043, 1859775393);
    return halve ? high_word(result, root_of_half) : result;
}

INLINED int64_t weft_fixed_sqrt(int64_t x, int x_fraction, int x_is_wide, int fraction,
                                int is_wide) {
    if (x <= 0)
        return 0;
    Scaled square = normalize((uint64_t)x, x_is_wide);
    int exponent = square.exponent + 32 - x_fraction;
    Scaled result = {rounded(weft_root(square.mantissa, exponent & 1), 7),
                     ((exponent + 1) >> 1) - 31 + fraction};
    return denormalize(result, 0, is_wide);
}

/* From [0, 1) in Q32 to Q30. */
SHARED static uint32_t weft_power_of_two(uint32_t x) {
    return POLYNOMIAL(centred(x), 234782, 2034855, 14605021, 84281733, 364784014, 1052544207,
                      1518500250);
}

INLINED int64_t weft_fixed_exp2(int64_t power, int fraction, int is_wide) {
    Scaled result = {weft_power_of_two((uint32_t)power), (int)(power >> 32) - 30 + fraction};
    return denormalize(result, 0, is_wide);
}

/* From [1/2, 1) in Q32 to Q31. */
SHARED static int32_t weft_logarithm(uint32_t x) {
    return (int32_t)POLYNOMIAL(centred(x << 1), -4855450, 8053865, -10175334, 17468148, -31455282,
                               56613850, -106047062, 212094683, -477218607, 1431655796, -617792546);
}

INLINED int64_t weft_fixed_log(int64_t x, int x_fraction, int x_is_wide) {
    const int64_t log_of_two = 2977044472;
    Scaled number = normalize(x > 0 ? (uint64_t)x : 1, x_is_wide);
    return (number.exponent + 32 - x_fraction) * log_of_two +
           2 * (int64_t)weft_logarithm(number.mantissa);
}

SHARED int32_t weft_fixed_sin(uint32_t turns) {
    const uint32_t quarter = 0x40000000U, half = 0x80000000U;
    int32_t x = (int32_t)(turns + quarter >= half ? half - turns : turns);
    int32_t square = (int32_t)((int64_t)x * x >> 30);
    int32_t ratio = (int32_t)POLYNOMIAL(square, -1886646, 22025223, -160860534, 684554253,
                                        -1387197332, 843314857);
    return (int32_t)((int64_t)ratio * x >> 29);
}

/* From [0, 1) in Q32 to Q29. */
SHARED static int32_t weft_arctangent(uint32_t x) {
    uint32_t ratio = POLYNOMIAL(centred(high_word(x, x)), -3653235, 6082498, -7971026, 13763842,
                                -24822853, 45229926, -86429063, 179115194, -437556420, 1869212187);
    return (int32_t)(high_word(ratio, x) >> 2);
}

INLINED int32_t weft_fixed_atan2(int64_t y, int64_t x, int operands_are_wide) {
    const int32_t pi = 1686629713;
    uint64_t rise = magnitude(y, operands_are_wide), run = magnitude(x, operands_are_wide);
    int is_steep = rise > run;
    Scaled slope = quotient(is_steep ? run : rise, is_steep ? rise : run, operands_are_wide);
    int32_t angle =
        weft_arctangent((uint32_t)shift_narrow(slope.mantissa, slope.exponent + 31) << 1);
    angle = is_steep ? pi / 2 - angle : angle;
    angle = x < 0 ? pi - angle : angle;
    return y < 0 ? -angle : angle;
}

INLINED void weft_fixed_expect(int fits) {
    if (!fits)
        __builtin_trap();
}

INLINED int64_t weft_fixed_add_within(void *address, int64_t term, int64_t lo, int64_t hi,
                                      int is_wide) {
    for (;;) {
        int64_t wide = is_wide ? __atomic_load_n((int64_t *)address, __ATOMIC_RELAXED) : 0, sum;
        int32_t word = is_wide ? 0 : __atomic_load_n((int32_t *)address, __ATOMIC_RELAXED);
        int64_t old = is_wide ? wide : hi > INT32_MAX ? (int64_t)(uint32_t)word : word;
        if (__builtin_add_overflow(old, term, &sum))
            sum = term < 0 ? lo : hi;
        sum = sum < lo ? lo : sum > hi ? hi : sum;
        if (is_wide ? SWAP((int64_t *)address, &wide, sum)
                    : SWAP((int32_t *)address, &word, (int32_t)sum))
            return old;
    }
}
