// A `restrict` promise of an inlined function holds for one call, even once LLVM has deleted the
// inner loop that said so. Stock clang vectorizes `spread` and gets it wrong.
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 %s -o %t && %t | diff - %t.want
// RUN: %weftcc -Os %s -o %t && %t | diff - %t.want
// RUN: %if avx2 %{ %weftcc -O3 -march=x86-64-v3 %s -o %t && %t | diff - %t.want %}
//
// A promise that covers a whole loop is left to LLVM.
// RUN: %weftcc -O2 -DWHOLE -c %s -o %t.o && clang -O2 -DWHOLE -c %s -o %t.clang.o
// RUN: cmp %t.o %t.clang.o
#include <stdio.h>

#ifdef WHOLE
static inline void add(int n, float *restrict to, const float *restrict from) {
    for (int i = 0; i < n; i++)
        to[i] += from[i];
}

void add_if(int n, float *a, const float *b) {
    if (a)
        add(n, a, b);
}
#else
static inline void copy(float *restrict to, const float *restrict from) {
    *to = *from;
}

__attribute__((noinline)) void spread(int n, float *a) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++)
            copy(&a[i + 1], &a[i]);
}

__attribute__((noinline)) void spread_to(int n, int times, float *to, const float *from) {
    for (int i = 0; i < n; i++) {
        int j = 0;
        do
            copy(&to[i], &from[i]);
        while (++j < times);
    }
}

__attribute__((optnone)) int main(void) {
    float a[101], b[101];
    for (int i = 0; i <= 100; i++)
        a[i] = b[i] = (float)i;
    spread(100, a);
    spread_to(100, 3, b + 1, b);
    for (int i = 0; i <= 100; i++)
        printf("%g %g\n", a[i], b[i]);
    return 0;
}
#endif
