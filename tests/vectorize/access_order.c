// Accesses that are safe only in their order keep it, however a plan's blocks and copies are rewritten.
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 -fweft-lanes=8 -Rpass=weft %s -o %t 2>&1 | FileCheck %s && %t | diff - %t.want
#include <stdio.h>
#include <string.h>

// What one exit of the inner loop writes, the other reads an iteration later.
__attribute__((noinline)) void two_exits(int n, const int *restrict key, int *restrict a,
                                         long *restrict b) {
    // CHECK: :[[@LINE+1]]:5: remark: vectorized outer loop
    for (int i = 1; i < n; i++) {
        int x = key[i];
        for (;;) {
            if (x % 5 == 0) {
                b[i] = a[i - 1];
                break;
            }
            x = x * 3 % 101 + 1;
            if (x % 7 == 0 || x > 60) {
                a[i] = x;
                break;
            }
            x += 5 - x % 5 + (x & 1);
        }
    }
}

// Each copy overwrites the end of the one before.
__attribute__((noinline)) void overlapping_copies(int n, const int *restrict from,
                                                  int *restrict to) {
    for (int i = 0; i < n; i++) {
        unsigned at = from[i];
        while (at > 9)
            at = at / 3;
        memcpy(to + 2 * i, from + at, 3 * sizeof *to);
    }
}

int main(void) {
    enum { N = 100 };
    static int key[N], a[2 * N + 1];
    static long b[N];
    for (int i = 0; i < N; i++)
        key[i] = i * 37 % 89;
    two_exits(N, key, a, b);
    for (int i = 0; i < N; i++)
        printf("%d %ld\n", a[i], b[i]);
    overlapping_copies(N, key, a);
    for (int i = 0; i < 2 * N + 1; i++)
        printf("%d\n", a[i]);
    return 0;
}
