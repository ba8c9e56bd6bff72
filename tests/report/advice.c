// Advice is given only if a plan made with it wins, and each loop of a nest says why it won or lost.
// DEFINE: %{compile} = %weftcc --target=x86_64-linux-gnu -O2 -mavx2 -c %s -o %t.o
// RUN: %{compile} -qopt-report=2 -qopt-report-stdout | FileCheck %s
//
// The advice works, and asking for it changes no code.
// RUN: %{compile} -DRESTRICT=restrict -Rpass=weft 2>&1 | FileCheck %s --check-prefix=TAKEN
// RUN: %{compile} -g -qopt-report=2 -qopt-report-file=%t.txt && mv %t.o %t.reported.o
// RUN: %{compile} -g && cmp %t.o %t.reported.o
#ifndef RESTRICT
#define RESTRICT
#endif

float sinf(float);

// CHECK-LABEL: for: hops
// CHECK: #15344: loop was not vectorized:
// CHECK-NEXT: #16027: try: `restrict` on `out`, if no other pointer in the function reaches the same memory (estimated speedup: {{[0-9.]+}})
void hops(int n, int m, const int *next, float *RESTRICT out, const float *gain) {
    // TAKEN: :[[@LINE+1]]:5: remark: vectorized outer loop
    for (int i = 0; i < n; i++) {
        float level = gain[next[next[i]]];
        for (int j = 0; j < m; j++)
            level = level * level + 0.25f;
        out[i] = level;
    }
}

// `restrict` would not keep two iterations from choosing the same element.
// CHECK-LABEL: for: scatter
// CHECK-NOT: restrict
// CHECK: #16027: try: `#pragma ivdep`
void scatter(int n, int m, const int *where, float *out) {
    for (int i = 0; i < n; i++) {
        float level = out[where[i]];
        for (int j = 0; j < m; j++)
            level = level * level + 0.25f;
        out[where[i]] = level;
    }
}

// CHECK-LABEL: for: waves
// CHECK: #15335: loop was not vectorized:
// CHECK-NEXT: #16027: try: `#pragma omp simd`, if the iterations are independent and math functions may round differently
void waves(int n, int m, float *x) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            x[i] = sinf(x[i]);
}

// A directive on the outermost loop would work, but do worse than the middle one does unaided.
// CHECK-LABEL: for: product
// CHECK: #15344: loop was not vectorized:
// CHECK-NOT: try:
// CHECK: <Run-time check of each row>
// CHECK: #16030: chosen for the lanes: an estimated {{[0-9.]+}} times scalar speed, against 1.0 with the loops inside
// CHECK: #16031: not chosen for the lanes: its floating-point sum has to be added up in order
void product(int n, double **a, double **b, double **c) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i][k] * b[k][j];
            c[i][j] = sum;
        }
}
