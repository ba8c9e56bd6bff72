// Several rows share one vector loop where that is safe, at every size and overlap.
// RUN: clang -O0 -ffp-contract=off %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 -ffp-contract=off -Rpass=weft %s -o %t 2>&1 | FileCheck %s --implicit-check-not='remark: jammed'
// RUN: %t | diff - %t.want
// RUN: %if avx2 %{ %weftcc -O3 -march=x86-64-v3 -ffp-contract=off %s -o %t && %t | diff - %t.want %}
#include <stdio.h>

#define KERNEL __attribute__((noinline))

KERNEL void scaled_product(int n, int m, const double *a, const double *b, double *c) {
    for (int i = 0; i < n; i++) {
        double scale = a[i];
        // CHECK: :[[@LINE+1]]:9: remark: jammed {{[2-6]}} iterations
        for (int j = 0; j < m; j++) {
            double sum = i;
            for (int k = 0; k < n; k++)
                sum += a[i * n + k] * b[k * m + j];
            c[i * m + j] = scale * sum;
        }
    }
}

KERNEL void accumulate(int n, int m, int pitch, const double *a, const double *b, double *c) {
    for (int i = n - 1; i >= 0; i--)
        // CHECK: :[[@LINE+1]]:9: remark: jammed
        for (int j = 0; j < m; j++)
            for (int k = 0; k < n; k++)
                c[i * pitch + j] += a[i * n + k] * b[k * m + j];
}

// Each row reads the one before.
KERNEL void chained(int n, int m, const double *b, double *c) {
    for (int i = 1; i < n; i++)
        for (int j = 0; j < m; j++)
            for (int k = 0; k < m; k++)
                c[i * m + j] += c[(i - 1) * m + k] * b[k * m + j];
}

// All rows go through one work array, which they would have to share.
KERNEL void shared_work(int n, int m, const double *a, const double *b, double *c, double *work) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            work[j] = a[i] * b[j];
            c[i * m + j] = 1;
            double sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i * n + k] * b[k * m + j];
            c[i * m + j] = sum + work[j];
        }
}

enum { SIDE = 27, SIZE = 3 * SIDE * SIDE };
static double pool[SIZE];

static void print_and_refill(void) {
    double sum = 0;
    for (int i = 0; i < SIZE; i++) {
        sum += pool[i] * (i % 7 + 1);
        pool[i] = 1.0 / (4 * SIDE + i % 11);
    }
    printf("%a\n", sum);
}

__attribute__((optnone)) int main(void) {
    double *b = pool + SIDE * SIDE;
    for (int n = 0; n <= 14; n++) {
        for (int m = n % 3; m <= SIDE; m += 3) {
            // The result is apart, or ends just inside an operand, or starts within one.
            double *results[] = {b + SIDE * SIDE, b - n * m + 1, pool + n};
            for (int i = 0; i < 3; i++) {
                print_and_refill();
                scaled_product(n, m, pool, b, results[i]);
                print_and_refill();
                accumulate(n, m, m - (m > 0 && n % 2), pool, b, results[i]);
                print_and_refill();
                chained(n, m, b, results[i]);
                print_and_refill();
                shared_work(n, m, pool, b, results[i], pool + SIZE - SIDE);
            }
        }
    }
    return 0;
}
