// Intel's, GCC's and clang's loop pragmas.
// RUN: %python %S/Inputs/check_loops.py %weftcc %s %t -O2
// RUN: %if avx2 %{ %python %S/Inputs/check_loops.py %weftcc %s %t -O3 -march=x86-64-v3 %}
#include "Inputs/harness.h"

KERNEL(ivdep_drops_the_assumed) {
#pragma ivdep
    for (int i = 0; i < n; i++) // expect: vectorized
        x[i] = x[i] / 2 + x[MOST + a[i]] / (1 + x[i] * x[i]);
}

KERNEL(ivdep_keeps_the_proven) {
#pragma GCC ivdep
    for (int i = 1; i < n; i++) // expect: scalar
        a[i] = (a[i - 1] * 3 + 1) & 1023;
}

KERNEL(ivdep_keeps_a_proven_distance) {
#pragma ivdep
#pragma vector always
    for (int i = 4; i < n; i++) // expect: vectorized
        a[i] = a[i - 4] / 2 + a[MOST + b[i] + 20];
}

KERNEL(ivdep_does_not_reorder) {
    float sum = 0;
#pragma ivdep
#pragma vector always
    for (int i = 0; i < n; i++)
        sum += x[i] / 7;
    results[0] = sum;
}

KERNEL(ivdep_on_an_outer_loop) {
    int *volatile hidden = a, *to = hidden;
#pragma ivdep
#pragma vector always
    for (int i = 0; i < n; i++) // expect: vectorized
        for (int k = 0; k < n % 7; k++)
            to[i] += b[c[i] + k];
}

KERNEL(always) {
#pragma vector always
#pragma loop_count min(0), max(300), avg(20)
    for (int i = 0; i < n; i++) // expect: vectorized
        a[3 * i] = b[a[3 * i]] / (c[i] + 1);
}

KERNEL(always_is_still_legal) {
#pragma vector always
    for (int i = 0; i < n; i++) // expect: scalar
        b[c[i]] = b[c[i + 1]] + 1;
}

KERNEL(vector_clauses) {
#pragma vector vectorlength(4) nontemporal unaligned
    for (int i = 0; i < n; i++) // expect: vectorized
        y[i + 1] = x[i] + 1;
}

KERNEL(novector) {
#pragma novector
    for (int i = 0; i < n; i++) // expect: scalar
        y[i] = x[i] + 1;
#pragma GCC novector
    while (n--) // expect: scalar
        a[n] += b[n];
}

KERNEL(classic_simd) {
    float sum = 0;
    int work[8];
#pragma simd vectorlength(8) reduction(+ : sum) private(work)
    for (int i = 0; i < n; i++) { // expect: vectorized
        for (int k = 0; k < 8; k++)
            work[k] = a[i] + k * k;
        a[i + 8 + (b[i] > 99)] = work[c[i]];
        sum += x[i];
    }
    results[0] = sum;
}

__attribute__((noinline)) void filter(int n, int taps, float *restrict to,
                                      const float *restrict from) {
#pragma clang loop vectorize(enable)
    for (int i = 0; i < n; i++) { // expect: vectorized
        float sum = 0;
        for (int k = 0; k < taps; k++)
            sum = sum / 2 + from[i + k];
        to[i] = sum;
    }
}

KERNEL(enable_on_independent_iterations) {
    filter(n, n % 11, y, x);
}

KERNEL(enable_on_dependent_iterations) {
#pragma clang loop vectorize(enable)
    for (int i = 0; i < n / 8; i++) // expect: scalar
        for (int j = 0; j < n / 8; j++)
            a[30 * (i + 1) + j] = a[30 * i + j + 1] + 1;
}

KERNEL(assume_safety) {
#pragma clang loop vectorize(assume_safety)
    for (int i = 0; i < n; i++) // expect: vectorized
        for (int k = 0; k < c[i]; k++)
            a[i] += a[MOST + b[k] + 20];
}

int main(void) {
    RUN(ivdep_drops_the_assumed);
    RUN(ivdep_keeps_the_proven);
    RUN(ivdep_keeps_a_proven_distance);
    RUN(ivdep_does_not_reorder);
    RUN(ivdep_on_an_outer_loop);
    RUN(always);
    RUN(always_is_still_legal);
    RUN(vector_clauses);
    RUN(novector);
    RUN(classic_simd);
    RUN(enable_on_independent_iterations);
    RUN(enable_on_dependent_iterations);
    RUN(assume_safety);
}
