// Private arrays that leave the stack room for too few lanes go on the shelf.
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.want
// DEFINE: %{build} = %weftcc -O2 -fopenmp-simd -fverify-intermediate-code %s -o %t
// RUN: %{build} -fweft-lanes=8 -Rpass=weft-vectorize 2>&1 | FileCheck %s
// RUN: %t | diff - %t.want
// RUN: %if avx2 %{ %{build} -mavx2 -Wno-weft-not-vectorized && %t | diff - %t.want %}
// RUN: %{build} -fweft-lanes=8 -ffreestanding -S && not grep -w mmap %t
#include <stdint.h>
#include <stdio.h>

enum { MOST = 70, LENGTH = 3000 };

__attribute__((noinline)) void mix(int n, int length, const int *restrict order,
                                   const int16_t *restrict in, int *restrict out) {
    // CHECK: large_private_arrays.c:[[@LINE+1]]:{{.*}} vectorized outer loop (vectorization width: {{8|4, interleaved count: 2}}
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int16_t level[LENGTH], change[LENGTH / 3];
        int sum = 0;
        for (int k = 0; k < length; k++)
            level[k] = (int16_t)(in[i] * k);
        for (int k = 0; k < length / 3; k++)
            change[k] = level[order[k]] ^ level[length - 1 - k];
        for (int k = 0; k < length; k++)
            sum = sum % 1000 * 3 + level[k] - change[order[k] / 3];
        out[i] = sum;
    }
}

int main(void) {
    static int order[LENGTH], out[MOST];
    static int16_t in[MOST];
    for (int k = 0; k < LENGTH; k++)
        order[k] = k * 7 % LENGTH;
    for (int n = 1; n < MOST; n += 1 + n / 3) {
        for (int i = 0; i < n; i++)
            in[i] = (int16_t)(i * 37 + n);
        mix(n, LENGTH, order, in, out);
        for (int i = 0; i < n; i++)
            printf("%d\n", out[i]);
    }
    return 0;
}
