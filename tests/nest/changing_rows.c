// The row of a table with a recurrence is distributed, though the loop around it cannot be read.
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.want
// DEFINE: %{build} = %weftcc -O2 -fverify-intermediate-code %s -o %t
// RUN: %{build} -qopt-report=2 -qopt-report-stdout | FileCheck %s && %t | diff - %t.want
// RUN: %{build} -DREORDERED -fweft-force-nests=3 && %t | diff - %t.want
#include "Inputs/trials.h"

enum { LOW = -90, WIDTH = 80 };

static inline int greater(int a, int b) {
    return a > b ? a : b;
}

static inline void fill_row(int n, int *match, int *gap, const int *above, const int *gap_above,
                            const int *score, const int *cost) {
    for (int k = 1; k < n; k++) {
        match[k] = above[k - 1] + cost[k];
        match[k] = greater(match[k], gap_above[k - 1] + cost[k + 100]);
        match[k] = greater(match[k], above[k] + cost[k + 200]);
        match[k] = greater(match[k], gap_above[k] + cost[k + 400]);
        match[k] = greater(match[k] + score[k], LOW);
        gap[k] = greater(greater(gap[k - 1] + cost[k + 300], match[k - 1] - 4), LOW);
    }
}

// The five statements ahead of the recurrence share a loop.
// CHECK-LABEL: report for: rows_in_table
// CHECK: the loop over k was distributed into 2 loops
NEST void rows_in_table(int rows, int n, int **match, int **gap, const int *letters) {
    for (int i = 1; i < rows; i++)
        fill_row(n, match[i], gap[i], match[i - 1], gap[i - 1], K + letters[i], K + 500);
}

// CHECK-LABEL: report for: rows_swapped
// CHECK: the loop over k was distributed into 2 loops
NEST void rows_swapped(int rows, int n, int *match, int *above, int *gap, int *gap_above) {
    for (int i = 1; i < rows; i++) {
        fill_row(n, match, gap, above, gap_above, K + i, K + 500);
        int *last = match, *last_gap = gap;
        match = above, gap = gap_above;
        above = last, gap_above = last_gap;
    }
}

static void with_table(int n, int *matches, int *gaps, int pitch) {
    int *match[5], *gap[5];
    for (volatile int i = 0; i < 5; i++) {
        match[i] = matches + i * pitch;
        gap[i] = gaps + i * pitch;
    }
    rows_in_table(5, n, match, gap, J + 1000);
}

int main(void) {
    TRIAL(NEW_ORDER, with_table(WIDTH, I, J, WIDTH));
    TRIAL(NEW_ORDER, with_table(WIDTH - 3, I, I + 5 * WIDTH, WIDTH));
    TRIAL(EITHER, with_table(2, I, J, WIDTH));
    TRIAL(SOURCE_ORDER, with_table(WIDTH, I, J, 1));
    TRIAL(SOURCE_ORDER, with_table(WIDTH, I, I + 1, WIDTH));
    TRIAL(NEW_ORDER, rows_swapped(6, 700, I, I + 700, J, J + 700));
    TRIAL(SOURCE_ORDER, rows_swapped(6, WIDTH, I, I, J, J + WIDTH));
    TRIAL(SOURCE_ORDER, rows_swapped(6, WIDTH, I, I + WIDTH, J, I + 2));
}
