// RUN: rm -rf %t && mkdir %t && cp %s "%t/100% sûr.c"
// RUN: %weftcc -O2 -fprecision-tuning -fprecision-check "%t/100% sûr.c" -o %t/checked
// RUN: not %t/checked 2>&1 | FileCheck %s --implicit-check-not=outside
// RUN: %weftcc -fprecision-check %s -o %t/checked && not %t/checked 2>&1 | grep -c outside | grep -x 5
// A handler of the program's own, in any file, decides what happens.
// RUN: echo 'int puts(const char *); void weft_precision_violation(const char *f, double v) { puts("mine"); }' > %t/handler.c
// RUN: %weftcc -O2 -fprecision-check -c %s -o %t/checked.o && clang %t/checked.o %t/handler.c -o %t/apart
// RUN: %t/apart | grep -c mine | grep -x 5
// RUN: %weftcc -O2 -fprecision-check %s %t/handler.c -o %t/joined && %t/joined | grep -c mine | grep -x 5
#include <stdio.h>
#define NOTE(text) __attribute__((annotate(text)))

static float levels[4] NOTE("scalar(range(0, 0.1))");

// CHECK: 100% sûr.c:[[@LINE+1]]: value 12 is outside range(0, 10), stated at {{.*}}c:[[@LINE+1]]
static void fill(float *to, int count NOTE("scalar(range(0, 10))")) {
    for (int i = 0; i < count / 3; i++)
        // CHECK: c:[[@LINE+1]]: value 0.200000003 is outside range(0, 0.1), stated at {{.*}}c:13
        to[i] = 0.1F * i;
}

int main(void) {
    fill(levels, 12);
    float sum NOTE("scalar(range(-1, 1) final)") = 0;
    for (int i = 0; i < 1000; i++)
        // CHECK: c:[[@LINE+1]]: value 1.5 is outside range(-1, 1)
        sum += 0.5F;
    struct {
        int n;
        double x;
    } pair NOTE("struct[void, scalar(range(0, 1))]");
    // CHECK: c:[[@LINE+1]]: value -500 is outside range(0, 1)
    pair.x = -sum;
    float read NOTE("scalar(range(0, 1))");
    sscanf("7", "%f", &read);
    // CHECK: c:[[@LINE+2]]: value 7 is outside range(0, 1)
    // CHECK: 500 7
    printf("%g %g\n", sum, read);
}
