// The report is short, and says when each copy runs.
// DEFINE: %{report} = %weftcc --target=x86_64-linux-gnu -O3 -fno-weft-nests -c %s -o %t.o -qopt-report=2 -qopt-report-stdout
// RUN: %{report} > %t.plain && test $(wc -l < %t.plain) -le 49 && FileCheck %s < %t.plain
// RUN: %{report} -march=haswell > %t.avx2 && test $(wc -l < %t.avx2) -le 49
// RUN: %{report} -march=haswell -ffast-math > %t.fast && test $(wc -l < %t.fast) -le 49
// RUN: %{report} -fweft-nests > %t.tiled && test $(wc -l < %t.tiled) -le 80

// CHECK: <Unswitched: runs when m > 0, and p <= 0>
// CHECK-NEXT: the store to `c[i * m + j]` was replaced by a call to memset
// CHECK-NEXT: LOOP END
// CHECK: <Unswitched: runs when m > 0, and p > 0>
// CHECK: LOOP BEGIN at {{.*}} ([[#@LINE+5]], 13)
void multiply(int n, int m, int p, const double *a, const double *b, double *restrict c) {
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++) {
            double sum = 0;
            for (int k = 0; k < p; k++)
                sum += a[i * p + k] * b[k * m + j];
            c[i * m + j] = sum;
        }
    }
}
