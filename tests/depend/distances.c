// Distances let Weft take nests whose accesses move at unequal rates; and the report names every conflict.
// RUN: clang -O0 -ffp-contract=off %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 -ffp-contract=off -fweft-lanes=4 -Rpass=weft %s -o %t 2>&1 | FileCheck %s --implicit-check-not=remark:
// RUN: %t | diff - %t.want
// RUN: %weftcc -O2 -qopt-report=2 -qopt-report-stdout -c %s -o %t.o | FileCheck %s --check-prefix=REPORT
#include <stdio.h>

enum { N = 37 };
float a[8 * N], b[8 * N], weights[N];

#define SMOOTH(x)                                                                                  \
    ({                                                                                             \
        float s = (x);                                                                             \
        for (int k = 0; k < m; k++)                                                                \
            s = s * 0.5f + weights[k];                                                             \
        s;                                                                                         \
    })

// What an iteration reads is overwritten only by itself or a later one.
__attribute__((noinline)) void thin_out(long n, int m) {
    // CHECK: :[[@LINE+1]]:5: remark: vectorized outer loop
    for (long i = 0; i < n; i++)
        a[i] = SMOOTH(a[2 * i]);
}

__attribute__((noinline)) void odd_from_even(long n, int m) {
    // CHECK: :[[@LINE+1]]:5: remark: vectorized outer loop
    for (long i = 0; i < n; i++)
        a[4 * i + 1] = SMOOTH(a[2 * i]);
}

// Here a later one reads what was written.
__attribute__((noinline)) void spread(long n, int m) {
    for (long i = 0; i < n; i++)
        a[2 * i] = SMOOTH(a[i]);
}

// REPORT-LABEL: for: two_conflicts
// REPORT-DAG: loop was not vectorized: `a[i]` may read what `a[2 * i]` wrote
// REPORT-DAG: loop was not vectorized: `b[i]` may read what `b[3 * i]` wrote
__attribute__((noinline)) void two_conflicts(long n, int m) {
    for (long i = 0; i < n; i++) {
        float both = SMOOTH(a[i] + b[i]);
        a[2 * i] = both;
        b[3 * i] = both;
    }
}

int main(int argc, char **argv) {
    void (*const nests[])(long, int) = {thin_out, odd_from_even, spread, two_conflicts};
    for (int nest = 0; nest < 4; nest++) {
#pragma novector
        for (int i = 0; i < 8 * N; i++)
            a[i] = b[i] = weights[i % N] = (float)(i * 7 % 23);
        nests[nest](N - argc, 2 + argc);
        for (int i = 0; i < 8 * N; i++)
            printf("%a %a\n", a[i], b[i]);
    }
}
