// Inlining a helper brings no new floating-point trap, and no large frame to a recursion.
// DEFINE: %{flags} = -O2 -ffp-contract=off -Rpass=weft -fno-caret-diagnostics
// RUN: clang -O0 -ffp-contract=off %s -o %t.plain -lm && %t.plain > %t.want
// RUN: %weftcc %{flags} %s -o %t -lm 2>&1 | FileCheck %s --implicit-check-not="into 'descend'"
// RUN: %t | diff - %t.want
#define _GNU_SOURCE
#include <fenv.h>
#include <stdio.h>

#define KERNEL __attribute__((noinline)) void
#define STEP x = (x * x * 0.25f + x * 0.3f - 0.1f) / (2 + x * x);
#define STEPS STEP STEP STEP STEP STEP STEP STEP STEP
#define CURVE STEPS STEPS STEPS

float divisor;

float scaled(float x, float s) {
    CURVE if (s != 0) {
        x *= 1 / s;
        STEPS
    }
    return x + s * 2;
}

float rarely_scaled(float x, float s) {
    if (x > 100) {
        x *= (float)(int)(s + 1e20f) + 1 / divisor;
        STEPS
    }
    CURVE return x;
}

float share(float x, int among) {
    CURVE return x * (1.0f / (float)among);
}

float with_array(float x, int n) {
    float kept[900];
    for (int k = 0; k < n; k++) {
        STEP kept[k] = x;
    }
    CURVE for (int k = n - 1; k >= 0; k--) x = x / 2 + kept[k];
    return x;
}

KERNEL under_fixed_test(int n, float *a, float s) {
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} vectorized loop
    for (int i = 0; i < n; i++)
        a[i] = scaled(a[i], s);
}

KERNEL under_test_of_data(int rows, int n, float *restrict a, float s) {
    for (int row = 0; row < rows; row++)
        // CHECK-DAG: :[[@LINE+1]]:{{.*}} vectorized loop
        for (int i = 0; i < n; i++)
            a[i] = rarely_scaled(a[i], s);
}

KERNEL in_empty_rows(int rows, const int *lengths, float *a, int among) {
    for (int row = 0; row < rows; row++)
        // CHECK-DAG: :[[@LINE+1]]:{{.*}} vectorized loop
        for (int i = 0; i < lengths[row]; i++)
            a[i] = share(a[i], among);
}

KERNEL descend(int depth, int n, int m, float *a) {
    for (int i = 0; i < n; i++)
        a[i] = with_array(a[i], m);
    if (depth > 0)
        descend(depth - 1, n, m, a);
    a[0] += 1;
}

__attribute__((optnone)) int main(void) {
    static float a[100];
    for (int traps = 0; traps < 2; traps++) {
        if (traps)
            feenableexcept(FE_DIVBYZERO | FE_INVALID);
        for (int s = 0; s < 2; s++) {
            under_fixed_test(100, a, s);
            under_test_of_data(2, 100, a, s);
            in_empty_rows(2, (int[]){0, 70 * s}, a, 3 * s);
            descend(3, 100, 5, a);
            printf("%a %a\n", a[0], a[99]);
        }
    }
}
