// A loop that stays scalar for its logarithm says so, and blames no pragma.
// RUN: %weftcc -O2 -mavx2 -fno-weft-vectorize -qopt-report=2 -qopt-report-file=stdout -c %s -o %t.o \
// RUN:   | FileCheck %s --implicit-check-not=pragma
#include <math.h>

// CHECK: remark #16060: loop was not vectorized: a logarithm under a condition
void logs(int n, const float *x, float *restrict y) {
    for (int i = 0; i < n; i++)
        y[i] = x[i] > 0 ? logf(x[i]) : 0;
}
