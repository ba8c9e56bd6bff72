// A counter that could step over its limit and wrap around, or stand still; and its quotients.
// DEFINE: %{check} = %python %root/tests/directive/Inputs/check_loops.py %weftcc %s %t -O2 \
// DEFINE:     -fverify-intermediate-code
// RUN: %{check} -fweft-lanes=4
#include "Inputs/kernels.h"

static inline u32 churn(u32 x, u32 rounds) {
    for (u32 round = 0; round < rounds; round++)
        x = x * x + round;
    return x;
}

KERNEL(pixels, u8, u8, u8) {
    for (size_t i = 0; i + 2 < (size_t)n; i += 3) { // expect: vectorized
        out[i] = a[i + 2] ^ b[i + 1];
        out[i + 1] = a[i + 1] + b[i];
        out[i + 2] = a[i] - b[i + 2];
    }
}

KERNEL(up_to_and_with, u32, u32, u32) {
    u32 i = 1, last = (u32)n - 1, rounds = b[0] % 5;
    for (; i <= last; i += 5) // expect: vectorized
        out[i] = churn(a[i], rounds);
    out[n] = i;
}

__attribute__((noinline)) void by_step(u32 from, u32 to, u32 step, u32 rounds,
                                       const u32 *restrict a, u32 *restrict out) {
    for (u32 i = from; i < to; i += step) // expect: vectorized
        out[i] = churn(a[i], rounds);
}

KERNEL(forward_and_back, u32, u32, u32) {
    by_step(0, (u32)n, b[0] % 4 + 1, 3, a, out);
    by_step((u32)n - 1, (u32)n, -2U, 2, a, out);
}

__attribute__((noinline)) u32 round_and_round(u32 limit, u32 rounds) {
    u32 sum = 0;
#pragma clang loop vectorize(assume_safety)
    for (u32 i = 0; i < limit; i += 100000007) // expect: vectorized
        sum += churn(i, rounds);
    return sum;
}

KERNEL(wraps, u32, u32, u32) {
    out[0] = round_and_round(-(u32)n * 1000000, b[0] % 2 + 1);
}

KERNEL(to_grey, u8, u8, u8) {
    for (size_t i = 0; i + 2 < (size_t)n; i += 3) // expect: vectorized
        out[i / 3] = (u8)((a[i] + 2 * a[i + 1] + a[i + 2]) / 4);
}

// A negative dividend is rounded up, so that -1 and 1 have the same half.
__attribute__((noinline)) void halve(int from, int to, u32 rounds, const u32 *a, u32 *out) {
    for (int i = from; i < to; i++)
        out[(2 * i + 1) / 2] += churn(a[i], rounds);
    for (int i = -6; to > 1 && from < -1 && i < 3 * to; i += 3) // expect: vectorized
        out[i / 3] ^= churn(a[i / 3], rounds);
}

KERNEL(either_side_of_zero, u32, u32, u32) {
    halve(0, n, 1, a, out);
    halve(-n / 2, n / 2, 2, a + n / 2, out + n / 2);
}

KERNEL(down_by_step, u32, u32, u32) {
    u32 sum = 0, rounds = b[0] % 3;
    for (long i = n - 1, step = b[0] % 4 + 1; i >= 0; i -= step) // expect: vectorized
        sum += churn(a[i], rounds);
    out[0] = sum;
}

__attribute__((noinline)) void to_reals(int from, double below, float upto, const u32 *a,
                                        u32 *out) {
    for (int i = from; i < below; i++) // expect: vectorized
        out[i - from] += a[i - from];
    for (int i = from; i <= upto; i++) // expect: vectorized
        out[i - from] ^= (u32)i;
}

// A float cannot tell 2^25 + 2 from 2^25.
KERNEL(limits_that_are_real, u32, u32, u32) {
    to_reals(0, n - 0.5, (float)n - 0.5f, a, out);
    to_reals(0, n, (float)n, a, out);
    to_reals(-n / 2, n / 2, NAN, a, out);
    to_reals((1 << 25) - n, NAN, 1 << 25, a, out);
}

KERNEL(narrow_counters, u32, u32, u32) {
    size_t size = (size_t)n, rounds = b[0] % 3;
    for (u32 i = 0; i < size; i++) // expect: vectorized
        out[i] = churn(a[i], (u32)rounds);
    for (i16 i = 1; i < n; i += 2) // expect: vectorized
        out[i] += churn(a[i], (u32)rounds);
}

// These counters do wrap, and their loops end all the same.
KERNEL(narrow_counters_that_wrap, u32, u32, u32) {
    u32 sum = 0, rounds = b[0] % 3;
    u16 from_the_top = (u16)(b[0] | 0xffff * (n > 1));
    do
        sum += churn(from_the_top, rounds);
    while (++from_the_top < n);
    for (u8 by_sevens = 0; by_sevens < 255 - n % 2; by_sevens += 7)
        sum += churn(by_sevens, rounds);
    out[0] = sum;
}
