// Lanes that have left a loop go on loading only from where they loaded before.
// RUN: clang -O0 -ffp-contract=off %s -o %t.plain && %t.plain > %t.want
// DEFINE: %{check} = %weftcc -O2 -fopenmp-simd -ffp-contract=off -Werror=weft-not-vectorized \
// DEFINE:     -fverify-intermediate-code %s -o %t
// DEFINE: %{same} = %t | diff - %t.want
// RUN: %{check} -fweft-lanes=4 && %{same}
// RUN: %if avx2 %{ %{check} -mavx2 -fweft-lanes=8 -fweft-print-plans 2> %t.plans && %{same} %}
// RUN: %if avx2 %{ FileCheck %s < %t.plans %}
// RUN: %if avx2 %{ %{check} -mavx2 -fweft-lanes=16 -fweft-always-compact && %{same} %}
#include "Inputs/fenced.h"

#define ROUNDS_OF(name, term)                                                                      \
    KERNEL name(int n, int m, const int *restrict rounds, const int *restrict at,                  \
                const float *restrict a, float *restrict out) {                                    \
        _Pragma("omp simd") for (int i = 0; i < n; i++) {                                          \
            float sum = 0;                                                                         \
            int round = 0, x = at[i];                                                              \
            do {                                                                                   \
                int k = 0;                                                                         \
                do                                                                                 \
                    sum = sum / 2 + (term);                                                        \
                while (++k < m);                                                                   \
            } while (++round < rounds[i]);                                                         \
            out[i] = sum;                                                                          \
        }                                                                                          \
    }

static inline int at_most(int x, int last) {
    return x < last ? x : last;
}

// CHECK-LABEL: in columns after rereads
// CHECK: in columns after spread
// CHECK: divergent loop
// CHECK: float = load.strided(4) %{{[0-9]+}} ;
ROUNDS_OF(columns, a[k * n + i])

// A lane that is off divides by one.
ROUNDS_OF(quotients, a[(x + k) * 9L / (x + 9L * m / 3)])

// Once the lanes at the border have left, the others load their pairs together.
// CHECK-LABEL: in pairs after neighbours
ROUNDS_OF(pairs, a[at_most(x + k, 33 * m)] - a[at_most(x + k + 1, 33 * m)])

// A lane that is off would keep the second value.
ROUNDS_OF(chosen, a[k * k < 9 * m ? ((x + k) / 3 ^ x >> 2) / 7 % 5 : 9 * x])

#define RUN(kernel, a) (kernel(n, 3, rounds, at, a, out), print_digest(#kernel, out, 4 * n))

int main(void) {
    for (int n = 3; n < 100; n += 31) {
        int *rounds = fenced(4 * n), *at = fenced(4 * n);
        float *out = fenced(4 * n);
        for (int i = 0; i < n; i++) {
            rounds[i] = i % 4 == 1 ? 1 : 2 + i % 3;
            at[i] = i % 4 == 1 ? 99 : 1 + i % 50;
        }
        RUN(columns, fenced_floats(3 * n));
        RUN(quotients, fenced_floats(9));
        RUN(pairs, fenced_floats(100));
        RUN(chosen, fenced_floats(5));
    }
    return 0;
}
