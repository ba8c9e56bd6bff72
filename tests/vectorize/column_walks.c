// Walks down columns: prefetched when large, and read with no mask when each step repeats them.
// RUN: clang -O0 -ffp-contract=off %s -lm -o %t.plain && %t.plain > %t.want
// DEFINE: %{check} = %weftcc -O2 -fopenmp-simd -ffp-contract=off -fweft-print-plans \
// DEFINE:     -Werror=weft-not-vectorized -fverify-intermediate-code %s
// RUN: %{check} -fweft-lanes=4 -lm -o %t 2> %t.plans && %t | diff - %t.want
// RUN: FileCheck %s --check-prefix=PLAN < %t.plans
// RUN: %if avx2 %{ %{check} -mavx2 -fweft-lanes=24 -lm -o %t 2> /dev/null && %t | diff - %t.want %}
// RUN: %if avx2 %{ %{check} -mavx2 -fweft-always-compact -lm -o %t 2> /dev/null && %t | diff - %t.want %}
// RUN: %{check} -fweft-lanes=4 -S -emit-llvm -o - 2> /dev/null | FileCheck %s
// RUN: %{check} -fweft-lanes=4 -S -emit-llvm -o - -qno-opt-prefetch 2> /dev/null \
// RUN:     | FileCheck %s --check-prefix=OFF --implicit-check-not=llvm.prefetch
// OFF: fadd <4 x float>
#include "Inputs/fenced.h"

// CHECK-LABEL: @any_size(
// CHECK: call void @llvm.prefetch
KERNEL any_size(int rows, int n, const float *restrict a, float *restrict sums) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < rows; k++)
            sum += a[k * n + i];
        sums[i] = sum;
    }
}

// CHECK-LABEL: @small(
// CHECK-NOT: @llvm.prefetch
KERNEL small(const float (*restrict a)[40], float *restrict sums) {
#pragma omp simd
    for (int i = 0; i < 40; i++) {
        float sum = 0;
#pragma nounroll
        for (int k = 0; k < 100; k++)
            sum += a[k][i];
        sums[i] = sum;
    }
}

// CHECK-LABEL: @converge(
// PLAN-LABEL: in converge after rereads
// PLAN-LABEL: in converge after masks
// PLAN: load.strided(4) %{{[0-9]+}} ; varying
// PLAN: done
KERNEL converge(int rows, int n, const float *restrict a, float *restrict roots) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float x = 0.5f, sum;
        do {
            sum = 0;
            for (int k = 0; k < rows; k++)
                sum = sum * x + a[k * n + i];
            x *= 0.75f;
        } while (sum * x > 0.01f);
        roots[i] = x;
    }
}

// Each step reads other rows, which the last lanes do not have.
// PLAN-NOT: in advance after rereads
// PLAN-LABEL: in advance after masks
KERNEL advance(int rows, int n, int count, const float *restrict a, float *restrict sums) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float sum = 0;
        int step = 0;
        do {
            for (int k = 0; k < rows; k++)
                sum += a[(step * rows + k) * n + i];
            step++;
        } while (((step + 1) * rows - 1) * n + i < count);
        sums[i] = sum;
    }
}

int main(void) {
    for (int n = 40; n < 3000; n = 7 * n + 3) {
        float *a = fenced_floats(200 * n), *out = fenced_floats(n);
        any_size(200, n, a, out);
        print_digest("any_size", out, 4 * n);
        small((const float (*)[40])a, out);
        print_digest("small", out, 4 * n);
        converge(9, n, a + 191 * n, out);
        print_digest("converge", out, 4 * n);
        advance(3, n, 9 * n - 5, a + 191 * n + 5, out);
        print_digest("advance", out, 4 * n);
    }
    return 0;
}
