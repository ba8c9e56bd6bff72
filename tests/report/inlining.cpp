// DEFINE: %{report} = %weftcxx -O2 -c %s -o %t.o -qopt-report-stdout
// RUN: %{report} | FileCheck %s --implicit-check-not=bits/
// RUN: %{report} -qopt-report-show=system,instances -qopt-report-names=mangled | FileCheck %s --check-prefix=ALL

#include <algorithm>

static void scale(int n, float *a) {
    for (int i = 0; i < n; i++)
        a[i] *= 2;
}

static void pair(float *a) {
    for (int i = 0; i < 2; i++)
        a[i] += 1;
}

// A callee's loops follow it, living or not, and stand where the call does.
// CHECK-LABEL: for: caller(int, float**)
// CHECK: {{^}}LOOP BEGIN at {{.*}} ([[#@LINE+7]], 5){{$}}
// CHECK: {{^    }}LOOP BEGIN at {{.*}} (13, 5) inlined into {{.*}} ([[#@LINE+7]], 9)
// CHECK-NEXT: completely unrolled by 2
// CHECK: {{^    }}LOOP BEGIN at {{.*}} (8, 5) inlined into {{.*}} ([[#@LINE+6]], 9)
// CHECK-NEXT: LOOP WAS VECTORIZED
// CHECK: {{^}}LOOP END
void caller(int n, float **rows) {
    for (int i = 0; i < n; i++) {
        pair(rows[i]);
        scale(n, rows[i]);
    }
}

// CHECK-LABEL: for: empty(float*)
// CHECK: LOOP BEGIN at {{.*}} (8, 5) inlined into {{.*}} ([[#@LINE+3]], 5)
// CHECK-NEXT: #28003: loop was removed
void empty(float *a) {
    scale(0, a);
}

// ALL-LABEL: for: _Z7library
// ALL: LOOP BEGIN at {{.*}}bits/{{.*}} inlined into {{.*}}inlining.cpp ([[#@LINE+2]], 5)
void library(int *first, int *last) {
    std::replace(first, last, 1, 2);
}

// CHECK-LABEL: for: void add<int>(int, int*)
// CHECK-NEXT: and, identically, for: void add<unsigned int>(int, unsigned int*)
// CHECK: for: void add<long>(int, long*)
// ALL: Begin optimization report for: _Z3addIjE
template <typename T> void add(int n, T *a) {
    for (int i = 0; i < n; i++)
        a[i] += 1;
}
template void add(int, int *);
template void add(int, unsigned *);
template void add(int, long *);
