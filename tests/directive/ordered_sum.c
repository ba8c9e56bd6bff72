// A sum under `ordered simd` keeps its order beside a reduction, even once it lives in a register.
// RUN: clang -O0 -ffp-contract=off %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 -fopenmp-simd -ffp-contract=off %s -o %t && %t | diff - %t.want
#include <stdio.h>

__attribute__((noinline)) int tally(int n, const float *restrict terms, float *restrict total) {
    int count = 0;
#pragma omp simd reduction(+ : count)
    for (int i = 0; i < n; i++) {
        count += terms[i] > 0.01F;
#pragma omp ordered simd
        *total += terms[i];
    }
    return count;
}

int main(void) {
    float terms[1000], total = 0;
    for (int i = 0; i < 1000; i++)
        terms[i] = 1.0F / (float)(i + 1);
    int count = tally(1000, terms, &total);
    printf("%d %a\n", count, total);
}
