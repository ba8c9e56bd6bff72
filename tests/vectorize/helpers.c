// Functions that LLVM's inliner declines are inlined if the loop is then vectorized, and only then.
// DEFINE: %{flags} = -O2 -march=x86-64-v3 -ffp-contract=off
// RUN: %fresh_folder
// RUN: clang %{flags} -O0 -march=x86-64 %s -o plain -lm && ./plain > want
// RUN: %weftcc %{flags} -g -fverify-intermediate-code -qopt-report=2 -qopt-report-file=report \
// RUN:     -Rpass=weft -fno-caret-diagnostics %s -o fast -lm 2>&1 \
// RUN:     | grep 'inlined into' | FileCheck %s --implicit-check-not=inlined
// RUN: %if avx2 %{ ./fast | diff want - %}
// RUN: FileCheck %s --check-prefix=REPORT < report
//
// With none of the loops that gain, the object is clang's, whatever was tried.
// RUN: %weftcc %{flags} -g -DLOSERS_ONLY -fweft-skip-pass=in-order -Rpass-missed=weft-inline -c %s \
// RUN:     -o tried.o 2>&1 | FileCheck %s --check-prefix=TRIED
// RUN: clang %{flags} -g -DLOSERS_ONLY -Rpass-missed=weft-inline -c %s -o clang.o
// RUN: cmp tried.o clang.o
#define _DEFAULT_SOURCE
#include "Inputs/fenced.h"
#include <math.h>

#define STEP(k) y = y * x / (1 + y * y) + k;
#define STEPS STEP(1) STEP(2) STEP(3) STEP(4) STEP(5) STEP(6) STEP(7) STEP(8)
#define CURVE(name, how)                                                                           \
    how float name(float x) {                                                                      \
        float y = x;                                                                               \
        STEPS STEPS STEPS return y;                                                                \
    }
#define MAP(name, helper)                                                                          \
    KERNEL name(int n, const float *a, float *out) {                                               \
        for (int i = 0; i < n; i++)                                                                \
            out[i] = helper(a[i]);                                                                 \
    }

CURVE(curve, )
CURVE(apart, __attribute__((noinline)))
CURVE(replaceable, __attribute__((weak)))
CURVE(other_target, __attribute__((target("avx512f"))))

MAP(keeps_apart, apart)
MAP(keeps_replaceable, replaceable)
MAP(keeps_other_target, other_target)

// TRIED: helpers.c:[[@LINE+2]]:{{.*}} inlining its calls would not get it vectorized
KERNEL chained(int n, const float *a, float *out) {
    for (int i = 1; i < n; i++)
        out[i] = curve(out[i - 1]) + a[i];
}

#ifndef LOSERS_ONLY
// CHECK: 'curve' inlined into 'plain'
MAP(plain, curve)

// A helper of helpers, with a loop, an early return, and arrays of its own and of its caller's.
void blend(const float corners[4], int rounds, float *least, float *sum) {
    float weights[4];
    for (int k = 0; k < 4; k++)
        weights[k] = curve(corners[k]);
    *least = fminf(weights[0], weights[3]);
    *sum = 0;
    if (corners[0] < 0)
        return;
    for (int k = 0; k < rounds; k++)
        *sum = *sum / 2 + weights[k & 3];
    float x = *sum, y = *least;
    STEPS STEPS *sum += y;
}

// CHECK: 'blend' inlined into 'cells'
// CHECK-COUNT-4: 'curve' inlined into 'cells'
// REPORT: Begin optimization report for: cells
// REPORT: `blend` was inlined, so that the loop could be vectorized
// REPORT: LOOP BEGIN at {{.*}}helpers.c ([[@LINE-10]], 5) inlined into {{.*}}helpers.c ([[@LINE+4]], 9)
KERNEL cells(int n, const float *a, float *out) {
    for (int i = 0; i + 1 < n; i++) {
        float corners[4] = {a[i], a[i + 1], a[i] * a[i + 1], 1}, least, sum;
        blend(corners, n % 7, &least, &sum);
        out[i] = least + sum;
    }
}

// `restrict` speaks for one call. From one to the next, these overlap.
void advance(const float *restrict from, float *restrict to) {
    float x = *from, y = x;
    STEPS STEPS STEPS *to = y;
}

// CHECK: 'advance' inlined into 'overlapping'
KERNEL overlapping(int n, const float *a, float *out) {
    for (int i = 0; i + 1 < n; i++)
        advance(&a[i], &out[i + 1]);
}

// The source's own loop keeps the call.
// CHECK: 'curve' inlined into 'kept_call'
// RUN: %weftcc %{flags} -S -emit-llvm %s -o - | FileCheck %s --check-prefix=KEPT
// KEPT-LABEL: define {{.*}} @kept_call(
// KEPT: call float @curve(
// KEPT-LABEL: define {{.*}} @main(
KERNEL kept_call(int n, const float *a, float *out) {
    for (int i = 0; i < n; i++) [[clang::noinline]]
        out[i] = curve(a[i]);
}

int main(void) {
    void (*volatile kernels[])(int, const float *, float *) = {plain, cells, overlapping,
                                                               kept_call};
    for (int k = 0; k < 4; k++) {
        for (int n = 1; n < 200; n += 1 + n / 4) {
            float *a = fenced_floats(n), *out = fenced_floats(n);
            kernels[k](n, a, out);
            print_digest("apart", out, n * sizeof *out);
            kernels[k](n, a, a);
            print_digest("in place", a, n * sizeof *a);
        }
    }
}
#endif
