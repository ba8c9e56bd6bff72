// The `hir` emitter prints the loops of a new nest as they are made.
// RUN: %weftcc --target=x86_64-linux-gnu -O2 -c %s -o %t.o -mllvm -intel-opt-report=medium \
// RUN:     -mllvm -intel-opt-report-emitter=hir 2>&1 | FileCheck %s --strict-whitespace

// CHECK: {{^}}LOOP BEGIN at {{.*}} ([[#@LINE+9]], 9)
// CHECK-NEXT: {{^}}<Reordered nest>
// CHECK-NEXT: loops were interchanged: (j, i) became (i, j)
// CHECK-EMPTY:
// CHECK-NEXT: {{^}}    LOOP BEGIN at {{.*}} ([[#@LINE+4]], 5)
// CHECK-NEXT: {{^}}    LOOP END
// CHECK-NEXT: {{^}}LOOP END
void scale(int n, int m, float *a) {
    for (int j = 0; j < n; j++)
        for (int i = 0; i < m; i++)
            a[i * (n + 1) + j] *= 3;
}
