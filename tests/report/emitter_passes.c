// opt knows the emitters by name. Fields are in order, and integers are no strings.
// RUN: clang --target=x86_64-linux-gnu -O1 -mavx2 -fopenmp-simd -fno-vectorize -g -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.ll
// DEFINE: %{run} = %opt %t.ll -intel-opt-report=medium
// DEFINE: %{passes} = -passes='function(sroa,simplifycfg,instcombine,loop(loop-rotate),weft-vectorize)'
// RUN: %{run} %{passes},intel-ir-optreport-emitter -disable-output 2>&1 | FileCheck %s --check-prefixes=CHECK,IR
// RUN: %{run} %{passes},hir-optreport-emitter -disable-output 2>&1 | FileCheck %s --implicit-check-not=plain
// RUN: %{run} %{passes},intel-mir-optreport-emitter,intel-ir-optreport-emitter -disable-output 2>&1 | FileCheck %s --check-prefix=MIR
// RUN: %{run} %{passes},weft-report -S | FileCheck %s --check-prefix=STORED

// CHECK: Global optimization report for : nest
// CHECK: LOOP WAS VECTORIZED
// CHECK: runs in the lanes
void nest(int n, int m, float *a) {
#pragma omp simd
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            a[i] = a[i] * a[i] + 1;
}

// IR: Global optimization report for : plain
// IR: LOOP BEGIN
void plain(volatile int *a) {
    while (*a)
        continue;
}

// The module itself is left as it was.
// MIR: LOOP WAS VECTORIZED
// MIR: instructions, 0 spills
// MIR: Global optimization report for : plain
// MIR: Global optimization report for : nest
// MIR-NOT: spills
// MIR: LOOP WAS VECTORIZED
// MIR-NOT: spills

// STORED: = !{!"intel.optreport.remark", i32 15305, !"vector length %u", i32 {{[0-9]+}}}
// STORED: = distinct !{!"intel.optreport", ![[PLACE:[0-9]+]], ![[ORIGINS:[0-9]+]], ![[REMARKS:[0-9]+]]}
// STORED-DAG: ![[ORIGINS]] = distinct !{!"intel.optreport.origin",
// STORED-DAG: ![[REMARKS]] = distinct !{!"intel.optreport.remarks",
