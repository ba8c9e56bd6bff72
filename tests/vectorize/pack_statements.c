// Like statements on adjacent fields run in memory order, for any number of fields and lanes.
// RUN: clang -O0 -ffp-contract=off %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 -ffp-contract=off -qopt-report -qopt-report-stdout %s -o %t | FileCheck %s
// RUN: %t | diff - %t.want
// RUN: %weftcc -O2 -ffp-contract=off -fweft-lanes=6 %s -o %t && %t | diff - %t.want
// RUN: %if avx2 %{ %weftcc -O3 -march=x86-64-v3 -ffp-contract=off %s -o %t && %t | diff - %t.want %}
#include <stdio.h>

#define KERNEL(name) __attribute__((noinline)) void name(int n, float *a, float *b, float k)

// CHECK-LABEL: for: translate
// CHECK: #16034: like statements on adjacent fields share their vectors
KERNEL(translate) {
    for (int i = 0; i < n; i++) {
        a[3 * i + 2] = b[3 * i + 2] * k + 1;
        a[3 * i] = b[3 * i] * k + 2;
        a[3 * i + 1] = b[3 * i + 1] * k + 3;
    }
}

// CHECK-LABEL: for: weigh
// CHECK: #16034
KERNEL(weigh) {
    for (int i = 0; i < n; i++) {
        float weight = b[i] + k;
        for (int field = 0; field < 5; field++)
            a[5 * i + field] *= weight;
    }
}

// A field is used in another's place as well.
// CHECK-LABEL: for: shear
// CHECK-NOT: #16034
// CHECK-LABEL: for: main
KERNEL(shear) {
    (void)b;
    for (int i = 0; i < n; i++) {
        float x = a[2 * i], y = a[2 * i + 1];
        a[2 * i] = x * x + k;
        a[2 * i + 1] = y * x + 1;
    }
}

__attribute__((optnone)) int main(void) {
    __typeof__(weigh) *kernels[] = {translate, weigh, shear};
    enum { SIZE = 500 };
    float pool[2 * SIZE];
    for (int run = 0; run < 3 * 99; run++) {
        for (int i = 0; i < 2 * SIZE; i++)
            pool[i] = 1.0f / (float)(1 + i % 17);
        kernels[run % 3](run / 3, pool + 4, run % 5 ? pool + SIZE : pool + run % 8, 0.75f);
        double sum = 0;
        for (int i = 0; i < 2 * SIZE; i++)
            sum += pool[i] * (i % 7 + 1);
        printf("%a\n", sum);
    }
    return 0;
}
