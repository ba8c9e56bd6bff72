// A file's flags hold for its code at the link, and the link's flags for code that had none.
// DEFINE: %{compile} = %weftcc -O2 -fopenmp-simd -flto=thin -fPIC -c %s -o %t.o
// DEFINE: %{link} = %weftcc -O2 -flto=thin -shared %t.o -o %t.so -qopt-report-stdout
// RUN: %{compile} -fweft-lanes=2 && %{link} | FileCheck %s --check-prefix=TWO
// RUN: %{compile} && %{link} -fweft-lanes=2 | FileCheck %s --check-prefix=TWO
// RUN: %{compile} -fno-weft-vectorize && %{link} -w -fweft-lanes=2 | not grep 'in the lanes'
//
// lld's cache tells Weft's flags apart, and swallows no report.
// DEFINE: %{cached} = %release_bin/weftcc -O2 -shared %t.o -Wl,--thinlto-cache-dir=%t.cache
// RUN: rm -rf %t.cache && %{compile} && %{cached} -o %t.first && %{cached} -o %t.again
// RUN: cmp %t.first %t.again && ls %t.cache | grep -c llvmcache- | grep -x 1
// RUN: %{cached} -fweft-lanes=2 -o %t.other && not cmp -s %t.first %t.other
// RUN: for round in 1 2; do %{cached} -fweft-lanes=2 -qopt-report-stdout -o %t.so > %t.txt; done
// RUN: FileCheck %s --check-prefix=TWO < %t.txt

// TWO: vector length 2
// TWO: runs in the lanes
void power(int n, int m, float *x) {
#pragma omp simd
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            x[i] *= x[i];
}
