// Masked code gets a version for when all lanes are on, and a guard takes in what it settles.
// RUN: clang -O0 -ffp-contract=off %s -lm -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 -fopenmp-simd -ffp-contract=off -fno-math-errno -fweft-lanes=8 \
// RUN:     -fweft-print-plans %s -lm -o %t 2> %t.plans && %t | diff - %t.want
// RUN: FileCheck %s < %t.plans
#include <math.h>
#include <stdio.h>

#define KERNEL __attribute__((noinline)) void
enum { N = 75 };

// CHECK: in all_others after versions
// CHECK-NOT: = all
// CHECK: in all_others after spread
KERNEL all_others(int n, const float *restrict in, float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float x = in[i], sum = 0, weight = 0;
        for (int j = 0; j < n; j++) {
            if (j == i)
                continue;
            sum += in[j] / sqrtf(fabsf(in[j] - x) + 1);
            weight += in[j] * x;
        }
        out[i] = sum + weight;
    }
}

// The first and the last lane pass the test while the compared value wraps round between them.
// CHECK: in wrapping_border after versions
KERNEL wrapping_border(int n, const float *restrict in, float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            if ((unsigned)(i - j) > 2 && 3 * (unsigned)i + (unsigned)j != 100) {
                out[i] += in[j] / (in[i] + 20);
                out[N + i] -= in[j];
            }
        }
    }
}

// CHECK: in uneven_rows after versions
// CHECK: = all
KERNEL uneven_rows(int n, const float *restrict in, float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float row[N], last = 0;
        for (int j = 0; j < n; j++)
            row[j] = in[j];
        for (int k = 0; k < 14 + in[i]; k++)
            for (int j = 0; j < n; j++)
                last = row[j] = 0.5f * row[j] + 0.25f * last;
        out[i] = row[n / 2] + last;
    }
}

static inline float hit(float height, float sentinel) {
    if (height <= 0)
        return sentinel;
    float t = 9 - sqrtf(height) / 3;
    return t > 0.01f ? t : sentinel;
}

// CHECK: in nearest after sink
KERNEL nearest(int n, const float *restrict in, float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float least = 100, least_too = 200;
        int which = -1, which_too = -1;
        for (int j = 0; j < n; j++) {
            float t = hit(in[j] - (float)i / 4, 100);
            if (t < least)
                least = t, which = j;
            // This sentinel does beat the starting value.
            t = hit(-in[j] - (float)i / 4, 150);
            if (t < least_too)
                least_too = t, which_too = j;
        }
        out[i] = least + (float)which;
        out[N + i] = least_too + (float)which_too;
    }
}

int main(void) {
    static void (*const kernels[])(int, const float *, float *) = {all_others, wrapping_border,
                                                                   uneven_rows, nearest};
    float in[N];
    for (int i = 0; i < N; i++)
        in[i] = (float)(i * i % 23 - 11);
    for (unsigned k = 0; k < sizeof kernels / sizeof *kernels; k++) {
        float out[2 * N] = {0};
        kernels[k](N, in, out);
        for (int i = 0; i < 2 * N; i++)
            printf("%a\n", out[i]);
    }
    return 0;
}
