// A scalar loop that only ever runs a few iterations is not unrolled; one that may run all is.
// RUN: %weftcc -O3 -march=x86-64-v3 -fopenmp-simd -fweft-lanes=8 -Rpass=loop-unroll -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='run-time trip count'

int least_at(int n, const float *a) {
    float least = 1e30f;
    int place = 0;
    for (int i = 0; i < n; i++)
        if (a[i] < least)
            least = a[i], place = i;
    return place;
}

int may_overlap(int n, const float *a, float *copy) {
    float least = 1e30f;
    int place = 0;
    // CHECK: short_entry.c:[[@LINE+1]]:{{.*}} run-time trip count
    for (int i = 0; i < n; i++) {
        copy[i] = a[i];
        if (a[i] < least)
            least = a[i], place = i;
    }
    return place;
}
