// A new order must not multiply the work, at run time or in the compiler.
// RUN: %weftcc -O2 -fweft-print-nests -c %s -o %t.o 2>&1 | FileCheck %s

__attribute__((noinline)) static double hamming(double x) {
    for (int k = 0; k < 40; k++)
        x = 1 / (x + 2);
    return x;
}

// What the source works out once for a column is kept, and not repeated for each cell.
// CHECK-LABEL: of call_for_each_column
// CHECK: T{{[0-9]+}}[i1] = f(
void call_for_each_column(long m, long n, double *a, const double *x) {
    for (long j = 0; j < n; j++) {
        double weight = hamming(x[j]);
        for (long i = 0; i < m; i++)
            a[i * n + j] += weight;
    }
}

#define NEWTON(x, y) y = y * (1.5 - 0.5 * (x) * y * y);
#define FOUR_TIMES(step) step step step step

// CHECK-LABEL: of chain_for_each_column
// CHECK: T{{[0-9]+}}[i1] = f(
void chain_for_each_column(long m, long n, double *a, const double *x) {
    for (long j = 0; j < n; j++) {
        double y = 1;
        FOUR_TIMES(NEWTON(x[j], y))
        for (long i = 0; i < m; i++)
            a[i * n + j] += y;
    }
}

// As a tree, this operand would have 3 to the 32nd leaves.
// CHECK-LABEL: of deep_operand
// CHECK: in tiles of
void deep_operand(int n, const double *a, const double *b, double *restrict c) {
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            for (int j = 0; j < n; j++) {
                double x = b[k * n + j], y = 1;
                FOUR_TIMES(FOUR_TIMES(NEWTON(x, y) NEWTON(x, y)))
                c[i * n + j] += a[i * n + k] * y;
            }
}

// Two loops of a band are as short as it is wide.
// CHECK-LABEL: of band_product
// CHECK: pays if 0 <= [[WIDTH:p[0-9]+]] - 128
// CHECK: pays if 0 <= {{.*}}[[WIDTH]] * [[WIDTH]]
void band_product(long n, long w, const double *a, const double *b, double *c) {
    for (long i = 0; i < n - 2 * w; i++)
        for (long k = i; k < i + w; k++)
            for (long j = k; j < k + w; j++)
                c[i * n + j] += a[i * n + k] * b[k * n + j];
}

// The ends of each tile's steps are scalar here.
// CHECK-LABEL: of band_times_dense
// CHECK: pays if 0 <= p{{[0-9]+}} - 128
void band_times_dense(long n, long w, long d, const float *a, const float *b, float *c) {
    for (long i = 0; i < n; i++)
        for (long k = i; k < i + w; k++)
            for (long j = 0; j < d; j++)
                c[i * d + j] += a[i * w + k - i] * b[k * d + j];
}

// No vector has this remainder.
// CHECK-NOT: in tiles of {{.*}} summed
void modular(long n, const unsigned *a, const unsigned *b, unsigned *c) {
    for (long i = 0; i < n; i++)
        for (long k = 0; k < n; k++)
            for (long j = 0; j < n; j++)
                c[i * n + j] = (c[i * n + j] + 1ULL * a[i * n + k] * b[k * n + j]) % 1000000007;
}

// Nor may each level of a recursion hold a kernel's spills.
void recursive(int depth, long n, const float *a, const float *b, float *c) {
    if (depth > 0)
        recursive(depth - 1, n, b, a, c);
    for (long i = 0; i < n; i++)
        for (long k = 0; k < n; k++)
            for (long j = 0; j < n; j++)
                c[i * n + j] += a[i * n + k] * b[k * n + j];
}

// A few channels are best left innermost.
// CHECK-LABEL: of interleave
// CHECK: pays if 0 <= p{{[0-9]+}} - {{[2-5][0-9][0-9]$}}
void interleave(long n, long w, const float *a, const float *b, float *c) {
    for (long i = 0; i < n; i++)
        for (long j = 0; j < w; j++)
            c[i * w + j] = a[j * n + i] + b[j * n + i];
}

#define OPTION(k)                                                                                  \
    if (flags >> (k) & 1)                                                                          \
        x *= w[(k) * n + j];
#define FOUR_OPTIONS(k) OPTION(k) OPTION(k + 1) OPTION(k + 2) OPTION(k + 3)

// CHECK-LABEL: of chain_of_choices
// CHECK-NEXT: left: it is too large
void chain_of_choices(long m, long n, double *a, const double *w, const unsigned *options) {
    for (long j = 0; j < n; j++)
        for (long i = 0; i < m; i++) {
            double x = a[i * n + j];
            unsigned flags = options[i * n + j];
            FOUR_OPTIONS(0) FOUR_OPTIONS(4) FOUR_OPTIONS(8) FOUR_OPTIONS(12) a[i * n + j] = x;
        }
}

// Unrolled, the innermost loop has 24 tables of rows, and each pair would take loops in the guard.
// CHECK-LABEL: of many_tables
// CHECK-NEXT: left: too many tables of rows
void many_tables(long n, double **to, double **from, double **weights) {
    for (long k = 0; k < n; k++)
        for (long block = 0; block < n; block++)
            for (long j = 0; j < n; j++)
#pragma clang loop unroll(full)
                for (long i = 0; i < 12; i++)
                    to[block * 12 + i][j] += from[block * 12 + i][k] * weights[k][j];
}
