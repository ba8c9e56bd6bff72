// What goes round a loop that lanes leave at different times.
// RUN: clang -O0 -ffp-contract=off %s -o %t.plain && %t.plain > %t.want
// DEFINE: %{check} = %weftcc -O2 -fopenmp-simd -ffp-contract=off -Werror=weft-not-vectorized \
// DEFINE:     -fverify-intermediate-code %s -o %t
// DEFINE: %{same} = %t | diff - %t.want
// RUN: %{check} -fweft-lanes=4 && %{same}
// RUN: %if avx2 %{ %{check} -mavx2 -fweft-lanes=8 -fweft-print-plans 2> %t.plans && %{same} %}
// RUN: %if avx2 %{ FileCheck %s < %t.plans %}
// RUN: %if avx2 %{ %{check} -mavx2 -fweft-lanes=16 -fweft-always-compact && %{same} %}
// RUN: %if avx2 %{ %{check} -mavx2 && %{same} %}
#include "Inputs/fenced.h"

#include <stdint.h>

#include <stdbool.h>

// The count stands still in lanes that have left, so it is its own result.
// CHECK-LABEL: in count_hits after merge-results
// CHECK: divergent loop
// CHECK: float = phi
// CHECK-NOT: float = phi
// CHECK: branch
KERNEL count_hits(int n, const uint8_t *restrict length, const float *restrict a,
                  float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float sum = -1;
        for (int k = 0; k < length[i] % 20; k++)
            if (a[i + k] > 0)
                sum += 1 / a[k];
        out[i] = sum;
    }
}

#define STIR(x, y) x = x * 5 + (y ^ y >> 3), y = y * 3 + (x ^ x >> 5)

// In so large a loop, values are made to stand still.
// CHECK-LABEL: in stir after merge-results
// CHECK: divergent loop
// CHECK-COUNT-3: i32 = phi
// CHECK-NOT: i32 = phi
// CHECK: branch
KERNEL stir(int n, const uint8_t *restrict length, float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        unsigned x = (unsigned)i, y = length[i], before = 7;
        for (int k = 0; k < length[i] % 20; k++) {
            before = x;
            STIR(x, y), STIR(x, y), STIR(x, y), STIR(x, y), STIR(x, y), STIR(x, y);
        }
        out[i] = (float)((before + y) % 9973);
    }
}

// A lane keeps what it has looked up while it sits out the innermost loop.
// CHECK-LABEL: in kept_across_rounds after keep-loads
// CHECK: = any
KERNEL kept_across_rounds(int n, int rounds, const uint8_t *restrict which,
                          const unsigned *restrict pairs, float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        unsigned x = (unsigned)i, y = 1;
        for (int round = 0; round < rounds; round++) {
            unsigned seen = 3;
            for (int k = 0; k < (which[i] >> round & 3); k++) {
                seen = pairs[2 * i];
                x += seen;
                STIR(x, y), STIR(x, y), STIR(x, y), STIR(x, y), STIR(x, y), STIR(x, y);
            }
            y ^= seen;
        }
        out[i] = (float)(y % 9973);
    }
}

KERNEL quoted(int n, int m, const uint8_t *restrict text, float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        bool inside = false, escaped = false;
        float count = 0;
        for (int k = 0; k < m; k++) {
            int c = text[i + k] % 5;
            if (escaped)
                escaped = false;
            else if (c == 0)
                escaped = true;
            else if (c == 1)
                inside = !inside;
            else if (inside)
                count = count * 2 + 1;
        }
        out[i] = count + inside;
    }
}

KERNEL two_gains(int n, int m, float low, float high, const float *restrict a,
                 float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < m; k++) {
            float gain = ((a[i] > 0) & (sum < 1)) ? low : high;
            sum += a[i + k] * (1 / (gain * gain + 1));
        }
        out[i] = sum;
    }
}

// Two exits give the same value.
// CHECK-LABEL: in verdicts after unify-exits
// CHECK: write float -7
// CHECK: divergent loop
// CHECK-NOT: write float -7
// CHECK: done
KERNEL verdicts(int n, int m, const float *restrict a, float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float verdict = 0, sum = 0;
        for (int k = 0; k < m; k++) {
            if ((sum += a[i + k]) > 2) {
                verdict = a[i] + 100;
                goto done;
            }
            if (a[k] * sum > 1.5f)
                goto failed;
            if (a[i + k + 1] / sum < -3)
                goto failed;
        }
        verdict = sum;
        goto done;
    failed:
        verdict = -7;
    done:
        out[i] = verdict;
    }
}

// Vectors start this loop at different places, and compaction mixes their lanes.
KERNEL late_starts(int n, const uint8_t *restrict first, const float *restrict a,
                   float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float sum = 1;
        for (int k = first[i]; k < 150; k++)
            sum = 0.99f * sum + a[k];
        out[i] = sum;
    }
}

#define RUN(kernel, ...) (kernel(n, __VA_ARGS__, out), print_digest(#kernel, out, 4 * n))

int main(void) {
    for (int n = 3; n < 600; n += 113) {
        float *out = fenced(4 * n);
        RUN(count_hits, fenced_bytes(n), fenced_floats(n + 19));
        RUN(stir, fenced_bytes(n));
        RUN(kept_across_rounds, 6, fenced_bytes(n), fenced_bytes(8 * n));
        RUN(quoted, 15, fenced_bytes(n + 14));
        RUN(two_gains, 6, 0.5f, 3, fenced_floats(n + 5));
        RUN(verdicts, 6, fenced_floats(n + 6));
        RUN(late_starts, fenced_bytes(n), fenced_floats(150));
    }
    return 0;
}
