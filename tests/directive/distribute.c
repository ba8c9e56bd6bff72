// The loop that starts the teams is no simd loop, so it gets no warning.
// RUN: %weftcc -O2 -fweft-lanes=4 -fopenmp -Werror=weft -Rpass=weft-vectorize -c %s -o %t.o 2>&1 | FileCheck %s
#define BODY                                                                                       \
    for (int i = 0; i < n; i++)                                                                    \
        for (count[i] = 0; count[i] < z[i];)                                                       \
            count[i] += count[i] + 1;

void forms(int n, const int *z, int *count) {
    // CHECK-DAG: :[[@LINE+1]]:1: remark: vectorized outer loop
#pragma omp teams distribute parallel for simd
    BODY
    // CHECK-DAG: :[[@LINE+1]]:1: remark: vectorized outer loop
#pragma omp target teams distribute parallel for simd dist_schedule(static, 64) if (parallel : 0)
        BODY
}
