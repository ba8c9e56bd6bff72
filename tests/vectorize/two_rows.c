// A row gets a head start beside the one before it, which has yet to store its result.
// RUN: clang -O0 -ffp-contract=off %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 -ffp-contract=off -fverify-intermediate-code %s -o %t -qopt-report=2 -qopt-report-stdout | FileCheck %s
// RUN: %t | diff - %t.want
// RUN: %weftcc -O3 -ffp-contract=off -fno-strict-aliasing %s -o %t && %t | diff - %t.want
#include "Inputs/fenced.h"

// CHECK-LABEL: for: product
// CHECK: <Two rows at once>
KERNEL product(int n, const int *first, const int *column, const double *value, const double *x,
               double *y) {
    for (int r = 0; r < n; r++) {
        double sum = 0;
        for (int k = first[r]; k < first[r + 1]; k++)
            sum += value[k] * x[column[k]];
        y[r] = sum;
    }
}

// CHECK-LABEL: for: backward_sweep
// CHECK: <Two rows at once>
KERNEL backward_sweep(int n, const int *count, const int *const *columns,
                      const double *const *values, const double *b, double *x) {
    for (int r = n - 1; r >= 0; r--) {
        const double *value = values[r];
        double sum = b[r];
        for (const int *at = columns[r], *end = at + count[r]; at != end; at++)
            sum -= *value++ * x[*at];
        if (sum > -1)
            x[r] = sum / 64;
    }
}

// CHECK-LABEL: for: main
int main(void) {
    enum { ROWS = 60 };
    static const int lengths[] = {0, 1, 96, 97, 98, 99, 150, 300};
    for (int round = 0; round < 40; round++) {
        int n = 1 + rand() % ROWS, count[ROWS], *first = fenced((n + 1) * sizeof *first);
        for (int r = 0; r < n; r++)
            first[r + 1] = first[r] + (count[r] = lengths[rand() % 8]);
        int *column = fenced(first[n] * sizeof *column);
        double *value = fenced((first[n] + ROWS) * sizeof *value), x[ROWS + 1], y[ROWS] = {0};
        const int *columns[ROWS];
        const double *values[ROWS];
        for (int k = 0; k < first[n]; k++)
            column[k] = rand() % ROWS, value[k] = (rand() % 200 - 100) / 77.;
        for (int r = 0; r <= ROWS; r++)
            x[r] = rand() % 100 / 33.;
        for (int r = 0; r < n; r++)
            columns[r] = column + first[r], values[r] = value + first[r];

        double *outputs[] = {y, x, value + first[n > 1] + rand() % 20 * (first[n] > 300)};
        product(n, first, column, value, x, outputs[round % 3]);
        backward_sweep(n, count, columns, values, round % 2 ? y : x + 1, x);
        print_digest("x", x, sizeof x), print_digest("y", y, sizeof y);
        print_digest("value", value, first[n] * sizeof *value);
    }
}
