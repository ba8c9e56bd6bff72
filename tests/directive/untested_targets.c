// Where Weft does not vectorize, it takes a directive's promises away from LLVM, which would
// misread them. LLVM vectorizes what it can prove safe, and nothing warns of an innermost loop.
// REQUIRES: arm
// DEFINE: %{arm} = --target=arm-linux-gnueabi -march=armv7-a -mfpu=neon -mfloat-abi=softfp \
// DEFINE:     -static -fuse-ld=lld -ffp-contract=off %s -lm
// RUN: clang -O0 %{arm} -o %t.plain && qemu-arm %t.plain > %t.want
// RUN: %weftcc -O2 -fopenmp-simd -Werror %{arm} -o %t -Rpass=vectorize 2>&1 | FileCheck %s
// RUN: qemu-arm %t | diff - %t.want
#include <math.h>
#include <stdio.h>

#define KERNEL __attribute__((noinline)) void
enum { N = 100 };
unsigned a[N], b[N];
float tiny[N];
double x[N];

KERNEL delayed(int n, unsigned *to, const unsigned *from) {
#pragma omp simd safelen(3)
    for (int i = 0; i < n; i++)
        to[i] = from[i] * 3 + 1;
}

KERNEL forward(int n, unsigned *to, const unsigned *from, unsigned *copy) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        to[i] = i * i;
        copy[i] = from[i];
    }
}

KERNEL private_array(int n) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        unsigned choices[3] = {a[i], b[i], i};
        a[i] = choices[b[i] % 3];
    }
}

// NEON would flush these to zero.
KERNEL subnormals(int n) {
#pragma omp simd
    for (int i = 0; i < n; i++)
        tiny[i] = (tiny[i] + 1e-40f) * 0.5f;
}

KERNEL math(int n) {
#pragma omp simd simdlen(4)
    for (int i = 0; i < n; i++)
        x[i] = exp(0.37 * i);
}

KERNEL plain(int n) {
    // CHECK: :[[@LINE+1]]:{{.*}} vectorized loop {{.*}}loop-vectorize
#pragma omp simd
    for (int i = 0; i < n; i++)
        b[i] += a[i];
}

int main(void) {
    volatile int n = N - 3;
    delayed(n, a + 3, a);
    plain(n);
    forward(n, a + 1, a, b);
    private_array(n);
    subnormals(n);
    math(n);
    for (int i = 0; i < N; i++)
        printf("%u %u %a %a\n", a[i], b[i], tiny[i], x[i]);
    return 0;
}
