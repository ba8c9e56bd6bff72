// Under -flto, a helper may be in another file.
// REQUIRES: avx2
// DEFINE: %{flags} = -O2 -march=x86-64-v3 -ffp-contract=off
// RUN: %fresh_folder
// RUN: clang -O0 -ffp-contract=off -DHELPER -DLOOP %s -o plain && ./plain > want
// RUN: %weftcc %{flags} -flto -c -DHELPER %s -o helper.o
// RUN: %weftcc %{flags} -flto -c -DLOOP %s -o loop.o
// RUN: %weftcc %{flags} -flto helper.o loop.o -Rpass=weft -o fast 2>&1 | FileCheck %s
// RUN: ./fast | diff want -
//
// CHECK: 'curve' inlined into 'map'
// CHECK: vectorized loop
#include <stdio.h>

float curve(float x);

#ifdef HELPER
#define STEP(k) y = y * x / (1 + y * y) + k;
#define STEPS STEP(1) STEP(2) STEP(3) STEP(4) STEP(5) STEP(6) STEP(7) STEP(8)
float curve(float x) {
    float y = x;
    STEPS STEPS STEPS return y;
}
#endif

#ifdef LOOP
__attribute__((noinline)) void map(int n, float *a) {
    for (int i = 0; i < n; i++)
        a[i] = curve(a[i]);
}

int main(int count, char **arguments) {
    (void)arguments;
    float a[99];
    for (int i = 0; i < 99; i++)
        a[i] = (float)i / 8;
    map(98 + count, a);
    for (int i = 0; i < 99; i++)
        printf("%a %a\n", a[i], curve(a[i]));
}
#endif
