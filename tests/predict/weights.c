// REQUIRES: onnxruntime
// RUN: %weftcc -O2 -fno-unroll-loops -fno-vectorize -fprofile-ml-use -S -emit-llvm %s -o %t.ll
// RUN: FileCheck %s < %t.ll

// Entry counts are estimated, unless that is turned off.
// RUN: env INTEL_MLPGO_PARTIAL_USE=1 %weftcc -O2 -fprofile-ml-use -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefix=PARTIAL --implicit-check-not=function_entry_count
// PARTIAL: !"branch_weights", i32

// RUN: %weftcc -O2 -fprofile-ml-use -qopt-report-phase=pgo -qopt-report-stdout -c %s -o %t.o \
// RUN:   | FileCheck %s --check-prefix=REPORT

// The same object every time, and with -g or a dump.
// RUN: %weftcc -O2 -fprofile-ml-use -c %s -o %t.again.o && cmp %t.o %t.again.o
// RUN: rm -f %t.csv && %weftcc -O2 -fprofile-ml-use -fprofile-ml-output=%t.csv -c %s -o %t.dump.o
// RUN: cmp %t.o %t.dump.o
// RUN: %weftcc -O2 -fprofile-ml-use -g -c %s -o %t.g.o
// RUN: llvm-objcopy -O binary -j .text %t.o %t.a && llvm-objcopy -O binary -j .text %t.g.o %t.b
// RUN: cmp %t.a %t.b

void log_error(const char *), work(int), rest(void), stop(void) __attribute__((noreturn));

// CHECK: define {{.*}} @checked({{.*}} !prof ![[COUNT:[0-9]+]]
// CHECK: icmp eq ptr %0, null
// CHECK-NEXT: br {{.*}} !prof ![[RARE:[0-9]+]]
// REPORT: checked
// REPORT-DAG: remark #30000: the model predicted 1 of 1 branches
// REPORT-DAG: branch at ([[#@LINE+2]],{{[0-9]+}}) goes to line [[#@LINE+6]] with probability 9
int checked(int *item) {
    if (!item) {
        log_error("no item");
        return -1;
    }
    work(*item * 3);
    return 0;
}

// CHECK-LABEL: define {{.*}} @expected(
// CHECK: br {{.*}} !prof ![[EXPECTED:[0-9]+]]
void expected(int *item) {
    if (__builtin_expect(!item, 1))
        log_error("no item");
}

// CHECK-LABEL: define {{.*}} @chooses(
// CHECK: switch
// CHECK: ], !prof ![[SWITCH:[0-9]+]]
void chooses(int kind) {
    switch (kind) {
    case 1:
        work(1);
        break;
    case 5:
        rest();
        break;
    default:
        stop();
    }
}

// A counted loop's test is left to LLVM, and so is a branch with a side that never returns.
// CHECK-LABEL: define {{.*}} @counts(
// CHECK-NOT: br {{.*}} !prof
// CHECK: {{^}}}
void counts(int n, int *item) {
    if (!item)
        stop();
    for (int i = 0; i < n; i++)
        work(i);
}

// CHECK-DAG: ![[COUNT]] = !{!"function_entry_count", i64 1000}
// CHECK-DAG: ![[RARE]] = !{!"branch_weights", i32 {{[2-9][0-9][0-9]}}, i32 9{{[0-9]+}}}
// CHECK-DAG: ![[EXPECTED]] = !{!"branch_weights", !"expected", i32 2000, i32 1}
// CHECK-DAG: ![[SWITCH]] = !{!"branch_weights", i32 1, i32 {{[0-9][0-9][0-9]+}}, i32 {{[0-9][0-9][0-9]+}}}
