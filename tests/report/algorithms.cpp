// The loop of a standard algorithm stands at its call. A place in a header names the file.
// DEFINE: %{report} = %weftcxx --target=x86_64-linux-gnu -O2 -mavx2 -qopt-report-stdout -c %s -o %t.o
// RUN: %{report} | FileCheck %s --implicit-check-not=/include/
// RUN: %{report} -qopt-report-show=system | FileCheck %s --check-prefix=SYSTEM
// SYSTEM: LOOP BEGIN at {{.*}}/include/{{.*}} inlined into {{.*}}algorithms.cpp
#include "Inputs/indirect.h"

#include <algorithm>
#include <vector>

long count_sevens(const std::vector<int> &numbers) {
    // CHECK: LOOP BEGIN at {{.*}}algorithms.cpp ([[#@LINE+3]], 12){{$}}
    // CHECK-NEXT: <Loop of `std::count`>
    // CHECK-NEXT: LOOP WAS VECTORIZED
    return std::count(numbers.begin(), numbers.end(), 7);
}

// CHECK-LABEL: for: each
// CHECK: the call through a pointer at indirect.h (2, 5)
void each(int n, void (*action)(int)) {
    for (int i = 0; i < n; i++)
        apply(action, i);
}

// Advice is in words that C++ has.
// CHECK-LABEL: for: indirect
// CHECK: try: `__restrict` on `to`
void indirect(int n, float *to, const float *from, const int *k) {
    for (int i = 0; i < n; i++)
        to[i] = from[k[k[i]]] / (to[i] * to[i] + 3);
}
