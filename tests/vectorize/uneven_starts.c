// Lanes start a loop at different places.
// RUN: clang -O0 -ffp-contract=off %s -lm -o %t.plain && %t.plain > %t.want
// DEFINE: %{check} = %weftcc -O2 -fopenmp-simd -ffp-contract=off -fno-math-errno -fweft-print-plans \
// DEFINE:     -Werror=weft-not-vectorized -fverify-intermediate-code %s -lm -o %t
// RUN: %{check} -fweft-lanes=4 2> %t.plans && %t | diff - %t.want
// RUN: FileCheck %s  < %t.plans
// RUN: %if avx2 %{ %{check} -mavx2 -fweft-lanes=16 2> /dev/null && %t | diff - %t.want %}
#include "Inputs/fenced.h"

KERNEL tail_sums(int n, const unsigned char *restrict first, const float *restrict a,
                 float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float sum = 1;
        for (long k = first[i]; k < n; k++)
            sum = 0.75f * sum + a[k];
        out[i] = sum;
    }
}

// Some lanes start past the bound, and the others would have to count all the way to them.
KERNEL head_sums(int n, const unsigned char *restrict first, const float *restrict a,
                 float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float sum = 0;
        long k = first[i] % n;
        if (first[i] & 64) {
            do
                sum = 0.5f * sum + a[k];
            while (--k > n / 2);
        }
        out[i] = sum + (float)k;
    }
}

// Each lane ends somewhere else, though all compare with the same.
KERNEL block_sums(int n, const unsigned char *restrict first, const float *restrict a,
                  unsigned char stop, float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float sum = 0;
        int k = first[i] * 999;
        do
            sum = 0.5f * sum + a[k++];
        while ((unsigned char)k != stop);
        out[i] = sum;
    }
}

// CHECK: in pascal after forward-stores
KERNEL pascal(int n, const unsigned char *restrict first, const float *restrict a,
              float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float row[40];
        for (int k = 0; k < 40; k++)
            row[k] = a[k % n];
        for (int k = n / 2 + first[i] % 3; k > 0; k--)
            row[k] = row[k] * a[i] + row[k - 1];
        out[i] = row[first[i] % 30] + row[1];
    }
}

// The last lanes stop early, so the elements that they would have gone on to do not exist.
KERNEL runs(int n, const unsigned char *restrict first, const float *restrict a,
            float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int k = 0;
        while (a[i + k] > -1.4f && i + k + 1 < n && k < first[0] + 9)
            k++;
        out[i] = (float)k;
    }
}

int main(void) {
    static void (*const kernels[])(int, const unsigned char *, const float *,
                                   float *) = {tail_sums, head_sums, pascal, runs};
    for (unsigned k = 0; k < sizeof kernels / sizeof *kernels; k++) {
        for (int n = 16; n < 70; n += 8) {
            float *out = fenced_floats(n);
            const unsigned char *first = fenced_bytes(n);
            kernels[k](n, first, fenced_floats(n), out);
            print_digest("out", out, n * sizeof *out);
        }
    }
    return 0;
}
