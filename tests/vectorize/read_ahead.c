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

// A text may end anywhere, but the next one's start vouches for the rest of its field.
// CHECK: in hash_fields after read-ahead
KERNEL hash_fields(int n, const char *restrict fields, unsigned *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        unsigned hash = 1;
        for (int k = 0; k < 14 && fields[14 * i + k] % 7; k++)
            hash = hash * 33 + (unsigned char)fields[14 * i + k];
        out[i] = hash;
    }
}

// These may run on through the rows after their own, or stand in any order.
// CHECK: in run_on after read-ahead
KERNEL run_on(long n, long pitch, const float *restrict a, float *restrict out) {
#pragma omp simd
    for (long i = 0; i < n; i++) {
        float sum = 0, term;
        const float *at = a + i * pitch;
        do
            sum = 0.5f * sum + (term = *at++);
        while (term < 1 && at < a + i * pitch + 20);
        out[i] = sum;
    }
}

// Lanes leave before the state is set anew, and after; and some never start.
KERNEL parse_fields(int n, const char *restrict fields, const unsigned char *restrict lengths,
                    unsigned *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        unsigned value = i, marks = 0;
        for (int k = 0; k < lengths[i] % 15; k++) {
            char c = fields[14 * i + k];
            if (c % 16 == 0)
                break;
            if (c % 3 == 0) {
                marks += 2;
            } else if (c % 5 == 0) {
                if (marks > 3)
                    break;
                marks = 1;
            } else {
                value = 10 * value + c / (marks + 1);
            }
        }
        out[i] = 64 * value + marks;
    }
}

// A row that is not wanted vouches for nothing.
// CHECK-NOT: in some_fields after read-ahead
KERNEL some_fields(int n, const int *restrict is_wanted, const char *restrict fields,
                   unsigned *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        unsigned hash = 1;
        for (int k = 0; is_wanted[i] && k < 16 && fields[16 * i + k] % 7; k++)
            hash = hash * 33 + (unsigned char)fields[16 * i + k];
        out[i] = hash;
    }
}

// The last row that is read ends with its first element, and the array with it.
static void test_early_ends(int rows) {
    unsigned out[64];
    char *fields = fenced_bytes(14 * (rows - 1) + 1);
    fields[14 * (rows - 1)] = 0;
    hash_fields(rows, fields, out);
    print_digest("hash_fields", out, rows * sizeof *out);

    parse_fields(rows, fields, fenced_bytes(rows), out);
    print_digest("parse_fields", out, rows * sizeof *out);

    int is_wanted[64] = {0}, last = rows / 2;
    for (int i = 0; i <= last; i++)
        is_wanted[i] = 1;
    fields = fenced_bytes(16 * last + 1);
    fields[16 * last] = 0;
    some_fields(rows, is_wanted, fields, out);
    print_digest("some_fields", out, rows * sizeof *out);

    for (int pitch = -9; pitch < 12; pitch++) {
        int reach = abs(pitch) * (rows - 1);
        float *a = fenced_floats(reach + 1), sums[64];
        a[reach] = 1;
        run_on(rows, pitch, pitch < 0 ? a + reach : a, sums);
        print_digest("run_on", sums, rows * sizeof *sums);
    }
}

int main(void) {
    for (int rows = 1; rows <= 49; rows += 1 + rows % 8 / 2)
        test_early_ends(rows);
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
