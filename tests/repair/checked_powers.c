// A square or a reciprocal sets errno where the program reads that, and is arithmetic elsewhere.
// RUN: %compare
// RUN: %weftcc -O2 -S -emit-llvm %s -o - | FileCheck %s
#include <errno.h>
#include <math.h>
#include <stdio.h>

static volatile double huge = 1e200, zero, kept;

static double square(double x) {
    return pow(x, 2);
}

// CHECK-LABEL: define {{.*}}@unchecked
// CHECK-NOT: @pow
// CHECK: ret i32
int unchecked(void) {
    kept = pow(huge, 2);
    puts("the library may change errno here");
    return errno;
}

int main(void) {
    errno = 0;
    kept = square(huge);
    printf("%d\n", errno);
    errno = 0;
    kept = powf((float)zero, -1) + sqrt(huge);
    printf("%d\n", errno);
}
