// `restrict` says nothing of a place that a call does not touch. Stock clang gets these wrong.
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 %s -o %t && %t | diff - %t.want
// RUN: %release_bin/weftcc -O1 %s -o %t && %t | diff - %t.want
// RUN: %release_bin/weftcc -O3 %s -o %t && %t | diff - %t.want
//
// One that is read whenever anything is written is left to LLVM.
// RUN: %weftcc -O2 -DALWAYS -c %s -o %t.o && clang -O2 -DALWAYS -c %s -o %t.clang.o
// RUN: cmp %t.o %t.clang.o
#include <stdio.h>

#define KERNEL __attribute__((noinline)) void

int seen;

#ifdef ALWAYS
static inline void scale(const int *restrict factor, int *restrict to) {
    *to = *to * *factor;
}

KERNEL scale_some(int n, int *a, const int *factor) {
    seen = *factor;
    for (int i = 1; i < n; i++)
        if (a[i - 1] & 1)
            scale(factor, &a[i]);
}
#else
static inline void spread(const int *restrict from, int *restrict to, int i, int n) {
    if (i % 3 == 0)
        *to += i;
    else
        for (int k = 0; k < n; k++)
            to[20 + k] += *from;
}

// The value is at hand from a load ahead of the loop.
KERNEL reused(int n, int *a) {
    seen = a[3];
    for (int i = 0; i < n; i++)
        spread(&a[3], &a[i], i, n);
}

static int cells[64];

// It can be loaded ahead of the loop.
KERNEL hoisted(int n) {
    for (int i = 0; i < n; i++)
        spread(&cells[3], &cells[i], i, n);
}

static inline void count(int *restrict total, int *restrict place, int i) {
    if (i % 3 == 0)
        for (int k = 0; k < i; k++)
            place[20 + k] += *place;
    else
        *total += i;
}

// It can stay in a register.
KERNEL promoted(int n) {
    for (int i = 0; i < n; i++)
        count(&cells[3], &cells[i], i);
}

static void print_cells(void) {
    for (int i = 0; i < 64; i++)
        printf("%d\n", cells[i]);
}

__attribute__((optnone)) int main(void) {
    reused(12, cells);
    print_cells();
    hoisted(12);
    print_cells();
    promoted(12);
    print_cells();
}
#endif
