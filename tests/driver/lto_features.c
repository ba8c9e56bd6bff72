// Each feature does under LTO what it does without, with the checked plugins in the linker too.
// Flags are given where each file is compiled; the link gets only the report's.
// REQUIRES: avx2, onnxruntime
// RUN: %fresh_folder
// DEFINE: %{mode} =
// DEFINE: %{compile} = %release_bin/weftcc %{mode} -O2 -march=x86-64-v3 -fopenmp-simd -c \
// DEFINE:     -fno-math-errno -fprofile-ml-use -fprecision-tuning -qopt-report-format=vs \
// DEFINE:     %s %S/Inputs/lto_callee.c
// DEFINE: %{check} = rm -f *.optrpt && %{compile} -Wno-weft-not-vectorized 2> warnings && \
// DEFINE:     %weftcc %{mode} -qopt-report-format=vs -Wl,--threads=4 -fuse-ld=lld lto_*.o -lm 2>> warnings && \
// DEFINE:     ./a.out | diff - expected && count 0 < warnings && \
// DEFINE:     cat *.optrpt | FileCheck %s && llvm-nm a.out | grep -q _ZGV.*_erff
// RUN: clang -w %s %S/Inputs/lto_callee.c -lm && ./a.out > expected
// RUN: %{check}
// REDEFINE: %{mode} = -ipo
// RUN: %{check}
// REDEFINE: %{mode} = -flto=thin
// RUN: %{check}
//
// RUN: %{compile} -Werror=weft-not-vectorized && not %weftcc lto_*.o -lm 2>&1 | \
// RUN:     FileCheck %s --check-prefix=FATAL
// FATAL: error: {{.*}}lto_features.c:{{.*}} loop not vectorized
// CHECK-DAG: 3 of 3 operations in `weigh` are fixed point
// CHECK-DAG: the model predicted 1 of 1 branches
#include <math.h>
#include <stdio.h>

#pragma omp declare simd uniform(limit) notinbranch
int halvings(int value, int limit);
float weigh(int count);
int classify(int value);

enum { SIZE = 300 };
int a[SIZE], b[SIZE];
float x[SIZE];
volatile int noted;

__attribute__((noinline)) void note(int value) {
    noted += value;
}

__attribute__((noinline)) void unasked(int n) {
    // CHECK-DAG: lto_features.c([[#@LINE+1]],{{.*}} LOOP WAS VECTORIZED
    for (int i = 0; i < n; i++) {
        int steps = 0;
        for (float z = (float)a[i] / 256; z < 4 && steps < 99; steps++)
            z = z * z * 0.5f + 1;
        b[i] = steps;
    }
}

__attribute__((noinline)) void limited(int n, int gap) {
    // CHECK-DAG: lto_features.c([[#@LINE+1]],{{.*}} vector length 4
#pragma omp simd safelen(4)
    for (int i = 0; i < n - gap; i++)
        a[i + gap] += halvings(a[i], 1);
}

__attribute__((noinline)) void math(int n) {
    // CHECK-DAG: lto_features.c([[#@LINE+1]],{{.*}} LOOP WAS VECTORIZED
#pragma omp simd
    for (int i = 0; i < n; i++)
        x[i] = erff((float)a[i] / 100);
}

__attribute__((noinline)) void refused(int n) {
    // CHECK-DAG: lto_features.c([[#@LINE+1]],{{.*}} is volatile
#pragma omp simd
    for (int i = 0; i < n; i++)
        noted = i;
}

int main(int count, char **words) {
    (void)words;
    int n = SIZE - count;
    for (int i = 0; i < SIZE; i++)
        a[i] = classify(i * 37 % 251);
    unasked(n);
    limited(n, 3 + count);
    math(n);
    refused(n);
    for (int i = 0; i < n; i += 3)
        printf("%d %d %.2f %.2f\n", a[i], b[i], x[i], weigh(b[i]));
}
