// What Weft's own vectorizer adds to the report.
// DEFINE: %{compile} = %weftcc --target=x86_64-linux-gnu -O2 -mavx2 -fopenmp-simd -w -c %s -o %t.o
// RUN: %{compile} -qopt-report=3 -qopt-report-stdout | FileCheck %s --check-prefixes=CHECK,FINAL
// RUN: %{compile} -mllvm -intel-opt-report=high -mllvm -intel-opt-report-emitter=hir 2>&1 | FileCheck %s --implicit-check-not=refused

// CHECK-LABEL: : horner
// CHECK: {{^}}LOOP BEGIN at {{.*}} ([[#@LINE+13]], 1)
// CHECK: #15300: LOOP WAS VECTORIZED
// CHECK-NEXT: #15305: vector length 8
// CHECK-NEXT: #15478: estimated speedup:
// CHECK: unit stride loads: 1 (`x[i]`)
// CHECK: unit stride stores: 1 (`y[i]`)
// CHECK: loads shared by all lanes: 1 (`c[j]`)
// CHECK: #16001: candidate that lost:
// CHECK: LOOP BEGIN at {{.*}} ([[#@LINE+8]], 9)
// CHECK: #16002: runs in the lanes of the vectorized loop at line [[#@LINE+4]]
// FINAL: <Remainder loop for vectorization>
void horner(int n, int m, const float *x, const float *c, float *y) {
    __builtin_assume(m > 0);
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float value = 0;
        for (int j = 0; j < m; j++)
            value = value * x[i] + c[j];
        y[i] = value;
    }
}

// FINAL-LABEL: for: refused
// FINAL: {{^}}LOOP BEGIN
// FINAL: #16022: loop was not vectorized: `*port` is volatile or atomic
void refused(int n, int m, volatile int *port) {
#pragma omp simd
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            *port = j;
}
