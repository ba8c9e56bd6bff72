// LLVM 22 folds a select into the masked load that feeds it, and moves that load past any store.
// REQUIRES: avx2
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 -march=x86-64-v3 -fopenmp-simd -fweft-lanes=8 %s -o %t && %t | diff - %t.want
// RUN: %weftcc -O2 -march=x86-64-v3 -fopenmp-simd %s -o %t && %t | diff - %t.want
// RUN: %weftcc -O2 -march=x86-64-v3 %s -o %t && %t | diff - %t.want
#include <stdio.h>

#define EXCHANGE(name, type)                                                                       \
    __attribute__((noinline)) void name(int n, type *restrict kept, type *restrict spare) {        \
        _Pragma("omp simd") for (long i = 0; i < n; i++) {                                         \
            if (kept[i] & 3) {                                                                     \
                kept[i] = 1;                                                                       \
            } else {                                                                               \
                kept[i] = spare[i];                                                                \
                spare[i] = 1;                                                                      \
            }                                                                                      \
        }                                                                                          \
    }

EXCHANGE(exchange_ints, int)
EXCHANGE(exchange_longs, long)

__attribute__((noinline)) int drain(int n, const int *restrict wanted, int *restrict stock) {
    int total = 0;
    for (int i = 0; i < n; i++) {
        if (wanted[i] & 1) {
            total += stock[i];
            stock[i] = 0;
        }
    }
    return total;
}

int main(void) {
    enum { N = 200 };
    int ints[2][N];
    long longs[2][N];
    for (int i = 0; i < N; i++) {
        longs[0][i] = ints[0][i] = i * i / 3;
        longs[1][i] = ints[1][i] = 100 + i;
    }
    exchange_ints(N, ints[0], ints[1]);
    exchange_longs(N, longs[0], longs[1]);
    printf("%d\n", drain(N, ints[0], ints[1]));
    for (int i = 0; i < N; i++)
        printf("%d %d %ld %ld\n", ints[0][i], ints[1][i], longs[0][i], longs[1][i]);
    return 0;
}
