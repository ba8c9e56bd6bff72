// Lanes that are in the same piece of a curve load it as scalars, and the others gather.
// RUN: clang -O0 -ffp-contract=off %s -lm -o %t.plain && %t.plain > %t.want
// DEFINE: %{check} = %weftcc -O2 -fopenmp-simd -ffp-contract=off -fweft-print-plans \
// DEFINE:     -Werror=weft-not-vectorized -fverify-intermediate-code %s -lm -o %t
// RUN: %{check} -fweft-lanes=4 2> %t.plans && %t | diff - %t.want
// RUN: FileCheck %s < %t.plans
// RUN: %if avx2 %{ %{check} -mavx2 -fweft-lanes=16 2> /dev/null && %t | diff - %t.want %}
// RUN: %if avx2 %{ %{check} -mavx2 -fweft-always-compact 2> /dev/null && %t | diff - %t.want %}
#include "Inputs/fenced.h"

enum { PIECES = 9, TERMS = 5 };

// CHECK-LABEL: in evaluate after versions
// CHECK: = sample
// CHECK: loop {
// CHECK: float = load.uniform
// CHECK: done
KERNEL evaluate(int n, int terms, const float *restrict table, const int *restrict piece,
                float *restrict x) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int first = piece[i] * terms;
        float sum = 0;
        for (int k = 0; k < terms; k++)
            sum = sum * x[i] + table[first + k];
        x[i] = sum / 4 + (float)piece[i];
    }
}

// The index is made anew in each trip of a loop that lanes leave, some with no piece at all.
// CHECK-LABEL: in follow after versions
// CHECK: = sample %{{[0-9]+}} [mask
KERNEL follow(int n, const float (*restrict table)[TERMS + 1], const int *restrict piece,
              float *restrict x) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float sum = x[i];
        for (int at = piece[i] - 2 * (i % 23 == 0); at >= 0 && sum < 2; at -= 2) {
            const float *row = table[at];
            sum = (sum * row[0] + row[1]) * row[2] + row[3] * row[4] - row[5];
        }
        x[i] = sum;
    }
}

int main(void) {
    for (int n = 7; n < 900; n = 3 * n + 1) {
        int *piece = fenced(n * sizeof *piece);
        for (int i = 0; i < n; i++)
            piece[i] = rand() % 64 ? i * PIECES / n : rand() % PIECES;
        float *x = fenced_floats(n);
        evaluate(n, TERMS, fenced_floats(PIECES * TERMS), piece, x);
        print_digest("evaluate", x, 4 * n);
        x = fenced_floats(n);
        follow(n, fenced_floats(PIECES * (TERMS + 1)), piece, x);
        print_digest("follow", x, 4 * n);
    }
    return 0;
}
