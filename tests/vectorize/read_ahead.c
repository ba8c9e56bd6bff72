// Lanes that walk along rows of their own fetch ahead, but never past what the source reads.
// RUN: clang -O0 -ffp-contract=off %s -lm -o %t.plain && %t.plain > %t.want
// DEFINE: %{check} = %weftcc -O2 -fopenmp-simd -ffp-contract=off -fno-math-errno -fweft-print-plans \
// DEFINE:     -Werror=weft-not-vectorized -fverify-intermediate-code %s -lm -o %t
// RUN: %{check} -fweft-lanes=4 2> %t.plans && %t | diff - %t.want
// RUN: FileCheck %s  < %t.plans
// RUN: %if avx2 %{ %{check} -mavx2 -fweft-lanes=16 2> /dev/null && %t | diff - %t.want %}
#include "Inputs/fenced.h"

// CHECK: in row_sums after read-ahead
KERNEL row_sums(int rows, int columns, const float *restrict a, float *restrict out) {
#pragma omp simd
    for (int r = 0; r < rows; r++) {
        float sum = 0;
        for (int c = 0; c < columns; c++)
            sum = 0.5f * sum + a[r * columns + c];
        out[r] = sum;
    }
}

// Where a row may end at any element, nothing is read ahead.
// CHECK-NOT: in ragged_rows after read-ahead
KERNEL ragged_rows(int rows, const int *restrict start, const float *restrict a,
                   const double *restrict b, float *restrict out) {
#pragma omp simd
    for (int r = 0; r < rows; r++) {
        double sum = 0;
        for (int k = start[r]; k < start[r + 1]; k++)
            sum = 0.5 * sum + a[k] * b[k];
        out[r] = (float)sum;
    }
}

// CHECK-NOT: in hash_strings after read-ahead
KERNEL hash_strings(int n, char *const *restrict strings, unsigned *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        unsigned hash = 1;
        for (const char *at = strings[i]; *at; at++)
            hash = hash * 33 + (unsigned char)*at;
        out[i] = hash;
    }
}

// Each trip reads what the one before it wrote.
// CHECK-NOT: in rewritten_rows after read-ahead
KERNEL rewritten_rows(int rows, int columns, float *a) {
#pragma omp simd
    for (int r = 0; r < rows; r++)
        for (int c = 0; c + 2 < columns; c++)
            a[r * columns + c + 2] = a[r * columns + c] / 2 + 1;
}

int main(void) {
    enum { ROWS = 48 };
    float out[ROWS];
    for (int columns = 0; columns < 12; columns++) {
        float *a = fenced_floats(ROWS * columns);
        row_sums(ROWS, columns, a, out);
        print_digest("row_sums", out, sizeof out);
        rewritten_rows(ROWS, columns, a);
        print_digest("rewritten_rows", a, ROWS * columns * sizeof *a);

        int start[ROWS + 1] = {0};
        char *strings[ROWS];
        for (int r = 0; r < ROWS; r++) {
            int length = rand() % (4 * columns + 1);
            start[r + 1] = start[r] + length;
            strings[r] = fenced_bytes(length + 1);
            strings[r][length] = 0;
        }
        double *b = fenced(start[ROWS] * sizeof *b);
        for (int k = 0; k < start[ROWS]; k++)
            b[k] = k % 9;
        ragged_rows(ROWS, start, fenced_floats(start[ROWS]), b, out);
        print_digest("ragged_rows", out, sizeof out);
        unsigned hashes[ROWS];
        hash_strings(ROWS, strings, hashes);
        print_digest("hash_strings", hashes, sizeof hashes);
    }
    return 0;
}
