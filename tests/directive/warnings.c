// A directive that cannot be honoured, or is false, gets one warning at its place, even under LTO.
// REQUIRES: avx2
// RUN: %weftcc -O2 -mavx2 -g -Werror -fopenmp-simd -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: %release_bin/weftcc -O2 -mavx2 -g -flto -fPIC -shared -fopenmp-simd %s -o %t.so 2>&1 | FileCheck %s --implicit-check-not=warning:

typedef struct {
    float x, y;
} Point;

#pragma omp declare simd
// CHECK: [[@LINE+1]]: warning: 'declare simd' makes no vector variant of 'across'
float across(Point point) {
    return point.x;
}

void too_close(int n, int *a) {
    // CHECK: [[@LINE+1]]:1: warning: {{.*}} [-Wweft-false-assertion]
#pragma omp simd safelen(8)
    for (int i = 0; i < n; i++)
        a[i + 4] = a[i] + 1;
}

void dependent_rows(int n, int (*restrict g)[64]) {
#pragma clang loop vectorize(enable)
    // CHECK: [[@LINE+1]]:5: warning: loop not vectorized: {{.*}} [-Wweft-not-vectorized]
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            g[i + 1][j] = g[i][j + 1];
}

void insisted(int n, int *a, const int *at) {
    // CHECK: [[@LINE+1]]:9: warning: loop not vectorized: {{.*}} [-Wweft-not-vectorized]
#pragma vector always assert
    for (int i = 0; i < n; i++)
        a[at[i]]++;
}

void only_hinted(int n, int *a) {
#pragma ivdep
    for (int i = 1; i < n; i++)
        a[i] += a[i - 1] * a[i - 1];
}
