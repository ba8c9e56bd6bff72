// A file's flags hold for its code at the link, and the link's flags for code that had none.
// DEFINE: %{compile} = %weftcc -O2 -fopenmp-simd -flto=thin -fPIC -c %s -o %t.o
// DEFINE: %{link} = %weftcc -O2 -flto=thin -shared %t.o -o %t.so -qopt-report-stdout
// RUN: %{compile} -fweft-lanes=2 && %{link} | FileCheck %s --check-prefix=TWO
// RUN: %{compile} && %{link} -fweft-lanes=2 | FileCheck %s --check-prefix=TWO
// RUN: %{compile} -fno-weft-vectorize && %{link} -w -fweft-lanes=2 | not grep 'in the lanes'

// TWO: vector length 2
// TWO: runs in the lanes
void power(int n, int m, float *x) {
#pragma omp simd
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            x[i] *= x[i];
}
