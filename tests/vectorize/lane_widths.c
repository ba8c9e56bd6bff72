// Lanes are narrowed where the values fit, and results hold at the limits of each type.
// RUN: clang -O0 -ffp-contract=off %s -o %t.plain && %t.plain > %t.want
// DEFINE: %{check} = %weftcc -O2 -fopenmp-simd -ffp-contract=off -Werror=weft-not-vectorized \
// DEFINE:     -fverify-intermediate-code %s -o %t
// DEFINE: %{same} = %t | diff - %t.want
// RUN: %{check} -fweft-lanes=4 && %{same}
// RUN: %if avx2 %{ %{check} -mavx2 -fweft-lanes=8 -fweft-print-plans 2> %t.plans && %{same} %}
// RUN: %if avx2 %{ FileCheck %s < %t.plans %}
// RUN: %if avx2 %{ %{check} -mavx2 -S -emit-llvm %}
// RUN: %if avx2 %{ FileCheck %s --check-prefix=IR < %t %}
// RUN: %if avx2 %{ %{check} -mavx2 -fweft-lanes=16 -fweft-always-compact && %{same} %}
// RUN: %if avx2 %{ %{check} -mavx2 && %{same} %}
#include "Inputs/fenced.h"

#include <stdint.h>

static inline int least(int a, int b) {
    return a < b ? a : b;
}

// CHECK-LABEL: in nearest after shrink
// CHECK: i16 = intrinsic llvm.smax
// CHECK: i16 = intrinsic llvm.umin
KERNEL nearest(int n, int m, const int16_t *restrict a, int *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int best = 65535;
        for (int k = 0; k < m; k++)
            best = least(best, abs(a[i + k + 1] - a[i]));
        out[i] = best;
    }
}

// The difference is needed whole, so the distance cannot be made from its halves.
// CHECK-LABEL: in nearest_and_sum after shrink
// CHECK: i32 = sub
// CHECK: i16 = intrinsic llvm.smax
KERNEL nearest_and_sum(int n, int m, const int16_t *restrict a, int *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int best = 65535, sum = 0;
        for (int k = 0; k < m; k++) {
            int difference = a[i + k + 1] - a[i];
            best = least(best, abs(difference)) ^ (best / 3 + best / 7) / 5;
            sum += difference;
        }
        out[i] = best + sum;
    }
}

// -1 and 65535 have the same low half.
// CHECK-LABEL: in mixed_signs after shrink
// CHECK: i16 = intrinsic llvm.abs
// IR-LABEL: @mixed_signs(
// IR: select <{{16|32}} x i1> %{{[0-9]+}}, <{{16|32}} x i8>
KERNEL mixed_signs(int n, int m, const int16_t *restrict a, int *restrict out) {
    const uint16_t *b = (const uint16_t *)a;
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int last = 0;
        for (int k = 0; k < m; k++)
            last = a[i + k] == b[i] ? a[i + k + 1] : least(last, abs(a[i + k]) >> 1);
        out[i] = last;
    }
}

// CHECK-LABEL: in quotients after shrink
// CHECK: i16 = xor
KERNEL quotients(int n, int m, const int16_t *restrict a, int *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int low = 0, high = 0;
        for (int k = 0; k < m; k++) {
            low = least(low, a[i + k] / 7) ^ a[i + k] % 3;
            high ^= (uint16_t)a[i + k] / 10 ^ abs(a[i + k]) >> 2;
        }
        out[i] = low * 65536 + high;
    }
}

// 257 bytes add up to 16 bits at most, and 258 do not.
#define BYTE_SUM(name, most)                                                                       \
    KERNEL name(int n, int m, const uint8_t *restrict a, int *restrict out) {                      \
        _Pragma("omp simd") for (int i = 0; i < n; i++) {                                          \
            int sum = 0;                                                                           \
            for (int k = 0; k < (m & 255) + (most - 255); k++)                                     \
                sum += a[i + k] ^ a[i + k] >> 7 ^ 1;                                               \
            out[i] = sum;                                                                          \
        }                                                                                          \
    }
// CHECK-LABEL: in sum_that_fits after shrink
// CHECK: i16 = phi
BYTE_SUM(sum_that_fits, 257)
BYTE_SUM(sum_that_does_not, 258)

// CHECK-LABEL: in private_bytes after shrink
// CHECK: store.strided(1)
KERNEL private_bytes(int n, int m, const uint8_t *restrict a, int *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int t[12];
        for (int k = 0; k < m; k++)
            t[k] = a[i + k] - 128;
        for (int round = 0; round < m; round++)
            for (int k = round & 1; k + 1 < m; k += 2) {
                int low = least(t[k], t[k + 1]), high = t[k] < t[k + 1] ? t[k + 1] : t[k];
                t[k] = low, t[k + 1] = high;
            }
        out[i] = t[m / 2];
    }
}

// Setting a bit-field reads a word that nothing has been stored in.
KERNEL private_bit_fields(int n, int m, const int16_t *restrict a, int *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        struct {
            unsigned tag : 4, value : 24;
        } t[12];
        for (int k = 0; k < m; k++)
            t[k].value = (unsigned)a[i + k];
        unsigned all = 0;
        for (int k = 0; k < m; k++)
            all ^= t[m - 1 - k].value;
        out[i] = (int)all;
    }
}

// CHECK-LABEL: in second_least after peepholes
// CHECK: intrinsic llvm.smax
KERNEL second_least(int n, int m, const int16_t *restrict a, int *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int first = 32767, second = 32767;
        for (int k = 0; k < m; k++) {
            int x = a[i + k];
            second = x < first ? first : least(second, x);
            first = least(first, x);
        }
        out[i] = second * 3 + first;
    }
}

// Here the second starts ahead of the first.
// CHECK-LABEL: in unordered_start after import
// CHECK-NOT: intrinsic llvm.smax
KERNEL unordered_start(int n, int m, const int16_t *restrict a, int *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int first = 32767, second = a[i + m];
        for (int k = 0; k < m; k++) {
            int x = a[i + k];
            second = x < first ? first : least(second, x);
            first = least(first, x);
        }
        out[i] = second * 3 + first;
    }
}

// CHECK-LABEL: in high_products after pair-lanes
// IR-LABEL: @high_products(
// IR: bitcast <8 x i32> %{{[0-9]+}} to <4 x i64>
KERNEL high_products(int n, int m, const uint32_t *restrict a, int *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        uint32_t x = a[i];
        int32_t y = (int32_t)x;
        for (int k = 0; k < m; k++) {
            uint64_t product = (uint64_t)x * a[i + k];
            x = (uint32_t)(product >> 32) ^ (uint32_t)product;
            y ^= (int32_t)((int64_t)y * (int32_t)a[i + k + 1] >> 31);
        }
        out[i] = (int)(x + (uint32_t)y);
    }
}

// These products leave the loop wide, so their lanes must stay in order.
// IR-LABEL: @wide_products(
// IR: [[FACTOR:%[0-9]+]] = and <4 x i64> %{{[0-9]+}}, splat (i64 4294967295)
// IR-NEXT: mul nuw <4 x i64> {{.*}}[[FACTOR]]
KERNEL wide_products(int n, int m, const uint32_t *restrict a, uint64_t *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        uint64_t sum = 0;
        for (int k = 0; k < m; k++)
            sum += (uint64_t)a[i] * a[i + k];
        out[i] = sum;
    }
}

// CHECK-LABEL: in zeros_at_ends after peepholes
// CHECK-NOT: llvm.ct{{[lt]}}z
// CHECK: done
KERNEL zeros_at_ends(int n, int m, const uint32_t *restrict a, int *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int digest = 0;
        for (int k = 0; k < m; k++) {
            uint32_t x = a[i + k];
            digest = digest * 3 + (x ? __builtin_clz(x) : 32) * 64 + (x ? __builtin_ctz(x) : 32) +
                     __builtin_clz(x | 4) + __builtin_ctz(x | 0x80000000);
        }
        out[i] = digest;
    }
}

// IR-LABEL: @least_unsigned(
// IR: [[LEAST:%[0-9]+]] = tail call <8 x i32> @llvm.umin
// IR-NEXT: icmp ne <8 x i32> [[LEAST]]
KERNEL least_unsigned(int n, int m, const uint32_t *restrict a, int *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        uint32_t best = UINT32_MAX;
        int at = -1;
        for (int k = 0; k < m; k++)
            if (a[i + k] < best)
                best = a[i + k], at = k;
        out[i] = (int)(best * 16 + (unsigned)at);
    }
}

static const int16_t *shorts_at_limits(int count) {
    static const int16_t limits[] = {INT16_MIN, INT16_MAX, -1, 0, 1, INT16_MIN + 1, 255, -128};
    int16_t *values = fenced_bytes(2 * count);
    for (int i = 0; i < count; i++)
        values[i] = rand() % 4 ? limits[rand() % 8] : values[i];
    return values;
}

// Runs of ones are what a conversion to float would round up.
static const uint32_t *words_at_limits(int count) {
    uint32_t *values = fenced_bytes(4 * count);
    for (int i = 0; i < count; i++) {
        uint32_t limits[] = {0, 0x80000000, UINT32_MAX >> i % 32, 1U << i % 32, values[i]};
        values[i] = limits[rand() % 5];
    }
    return values;
}

static const uint8_t *full_bytes(int count) {
    uint8_t *values = fenced(count);
    for (int i = 0; i < count; i++)
        values[i] = i == 7 ? 2 : 255;
    return values;
}

#define RUN(kernel, m, input) (kernel(n, m, input, out), print_digest(#kernel, out, 4 * n))

int main(void) {
    for (int n = 3; n < 200; n += 39) {
        int m = 1 + n % 11, *out = fenced(4 * n);
        const int16_t *shorts = shorts_at_limits(n + m);
        const uint32_t *words = words_at_limits(n + m);
        RUN(nearest, m, shorts);
        RUN(nearest_and_sum, m, shorts);
        RUN(mixed_signs, m, shorts);
        RUN(quotients, m, shorts);
        RUN(sum_that_fits, 255, full_bytes(n + 256));
        RUN(sum_that_does_not, 255, full_bytes(n + 257));
        RUN(private_bytes, m, (const uint8_t *)shorts);
        RUN(private_bit_fields, m, shorts);
        RUN(second_least, m, shorts);
        RUN(unordered_start, m, shorts);
        RUN(high_products, m, words);
        RUN(zeros_at_ends, m, words);
        RUN(least_unsigned, m, words);
        uint64_t *wide = fenced(8 * n);
        wide_products(n, m, words, wide);
        print_digest("wide_products", wide, 8 * n);
    }
    return 0;
}
