// A changed nest has a bare copy for tiny sizes. All copies agree on either side of each threshold.
// RUN: clang -O0 -ffp-contract=off %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 -ffp-contract=off -fverify-intermediate-code %s -o %t -qopt-report=3 -qopt-report-stdout | FileCheck %s
// RUN: %t | diff - %t.want
// RUN: %if avx2 %{ %weftcc -O3 -march=x86-64-v3 -ffp-contract=off %s -o %t && %t | diff - %t.want %}
#include <stdio.h>

#define NEST __attribute__((noinline))

// CHECK-LABEL: report for: triangle
// CHECK: <For tiny sizes>
NEST double triangle(int n, int m, const double *a, double *b) {
    double last = 0;
    for (int j = 0; j < n; j++)
        for (int i = j; i < m; i++)
            last = b[i * n + j] += a[i * n + j];
    return last;
}

// Only the vectorizer changes this one.
// CHECK-LABEL: report for: row_sums
// CHECK: <For tiny sizes>
NEST double row_sums(int n, int m, const double *a, double *b) {
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int j = 0; j < m; j++)
            sum += a[i * m + j];
        b[i] = sum;
    }
    return 0;
}

// Rows may be too near for the first vector stage, and far enough apart for the second.
// CHECK-LABEL: report for: sheared
NEST double sheared(int n, int m, const double *a, double *b) {
    for (int j = 0; j < n; j++)
        for (int i = 1; i < n; i++)
            b[i * m + j] = b[(i - 1) * m + j] + a[j];
    return 0;
}

__attribute__((optnone)) int main(void) {
    enum { SIDE = 27, SIZE = SIDE * SIDE };
    __typeof__(triangle) *nests[] = {triangle, row_sums, sheared};
    static double a[SIZE], b[SIZE];
    for (int k = 0; k < 3; k++) {
        for (int shape = 0; shape < SIDE * SIDE; shape++) {
            for (int i = 0; i < SIZE; i++)
                a[i] = b[i] = 1.0 / (1 + i % 13);
            double sum = nests[k](shape / SIDE - 1, shape % SIDE, a, b);
            for (int i = 0; i < SIZE; i++)
                sum = (sum + b[i]) / 1.001;
            printf("%a\n", sum);
        }
    }
    return 0;
}
