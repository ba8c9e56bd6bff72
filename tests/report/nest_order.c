// Within the outer loop come the vector loop, its remainder, and then the loop that was unrolled.
// RUN: rm -rf %t && mkdir -p %t/objects && cd %t
// RUN: %weftcc --target=x86_64-linux-gnu -O2 -qopt-report -c %s -o objects/nest.o
// RUN: FileCheck %s --strict-whitespace --check-prefixes=FILE,CHECK < objects/nest.optrpt
//
// DEFINE: %{record} = %weftcc --target=x86_64-linux-gnu -O2 %s -mllvm -intel-opt-report=medium
// RUN: %{record} -c -mllvm -intel-opt-report-emitter=ir 2>&1 | FileCheck %s --strict-whitespace --check-prefixes=EMITTER,CHECK --implicit-check-not=#29001
// RUN: %{record} -c -mllvm -intel-opt-report-emitter=mir 2>&1 | FileCheck %s --strict-whitespace --check-prefixes=EMITTER,CHECK,MACHINE
// RUN: %{record} -c -mllvm -intel-opt-report-emitter=hir 2>&1 | count 0
// RUN: %{record} -S -emit-llvm -o nest.ll 2>&1 | count 0
// RUN: FileCheck %s --check-prefix=IR < nest.ll && opt -passes=verify -disable-output nest.ll 2>&1 | count 0
//
// Reports that are in the IR can be printed later.
// RUN: %opt -passes=weft-report -intel-opt-report=medium -intel-opt-report-emitter=ir nest.ll -disable-output 2>&1 | FileCheck %s --strict-whitespace --check-prefixes=EMITTER,CHECK

// FILE: {{^}}Begin optimization report for: f
// EMITTER: {{^}}Global optimization report for : f
void f(int n, int m, float **rows, float *c) {
    // CHECK: {{^}}LOOP BEGIN at {{.*}}nest_order.c ([[#@LINE+2]], 5)
    // CHECK: {{^}}    remark #{{[0-9]+}}: loop was not vectorized
    for (int i = 0; i < n; i++) {
        float *row = rows[i];
        // CHECK: {{^}}    LOOP BEGIN at {{.*}} ([[#@LINE+8]], 9)
        // CHECK-NEXT: {{^}}        remark #15300: LOOP WAS VECTORIZED
        // CHECK-NEXT: {{^}}        remark #15305: vector length 4
        // CHECK-NEXT: {{^}}        remark #15478: estimated speedup:
        // MACHINE: remark #29001: machine code: {{[1-9][0-9]*}} instructions, 0 spills, 0 reloads
        // CHECK: {{^}}    LOOP END
        // CHECK: {{^}}    LOOP BEGIN at {{.*}} ([[#@LINE+2]], 9)
        // CHECK-NEXT: {{^}}    <Remainder loop for vectorization>
        for (int j = 0; j < m; j++)
            row[j] *= 2;
        // CHECK: {{^}}    LOOP BEGIN at {{.*}} ([[#@LINE+4]], 9)
        // CHECK-NEXT: {{^}}        remark #25436: loop was completely unrolled by 3
        // CHECK-NEXT: {{^}}    LOOP END
        // CHECK-NEXT: {{^}}LOOP END
        for (int k = 0; k < 3; k++)
            c[3 * i + k] = row[k];
    }
}

// IR: br {{.*}} !llvm.loop
// IR-DAG: = distinct !{!"intel.optreport.rootnode", !{{[0-9]+}}}
// IR-DAG: = !{!"intel.optreport.debug_location", !{{[0-9]+}}}
// IR-DAG: = !{!"intel.optreport.remark", i32 15305, !"vector length %u", i32 4}
// IR-DAG: = distinct !{!"intel.optreport.origin",
// IR-DAG: = !{!"intel.optreport.next_sibling",
// IR-DAG: = !{!"intel.optreport.title", !"FUNCTION"}
