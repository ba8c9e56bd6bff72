// A store keeps its place after accesses of other types to the same allocated memory.
// RUN: %compare > /dev/null
// RUN: %compare -O3 > /dev/null
// RUN: %weftcc -O3 -qopt-report -qopt-report-file=%t.report -c %s -o %t.o
// RUN: %weftcc -O2 --target=aarch64-linux-gnu -ffreestanding -DKERNELS_ONLY -S %s -o - \
// RUN:   | FileCheck %s --check-prefix=ARM
#include <stddef.h>

#define KERNEL __attribute__((noinline)) void

// LLVM's loop vectorizer
KERNEL in_lanes(int n, int k, int *narrow, long *wide) {
    for (int i = 0; i < n; i++)
        narrow[i] = k, wide[i] = 197;
}

// More stores than are compared one by one
#define THREE(at)                                                                                  \
    aside[(at) * 64 + i] = k, aside[(at + 1) * 64 + i] = k, aside[(at + 2) * 64 + i] = k
#define TWELVE(at) THREE(at), THREE(at + 3), THREE(at + 6), THREE(at + 9)
KERNEL among_many(int n, int k, int *narrow, long *wide) {
    static short aside[72 * 64];
    _Pragma("clang loop vectorize_width(4)") for (int i = 0; i < n; i++) {
        TWELVE(0), TWELVE(12), TWELVE(24), TWELVE(36), TWELVE(48), TWELVE(60);
        narrow[i] = k, wide[i] = 197;
    }
    __asm__ volatile("" : : "r"(aside) : "memory");
}

// LICM, which would store once after the loop, or once ahead of it
KERNEL sunk(int n, int k, int *narrow, long *wide) {
    for (int i = 0; i < n; i++)
        *narrow = k * i, wide[n - 1 - i] = i;
}

KERNEL sunk_through_pointer(int n, int k, int *narrow, long *wide) {
    int *volatile hidden = narrow, **volatile handle = (int **)&hidden, **place = handle;
    for (int i = 0; i < n; i++)
        **place = k * i, wide[n - 1 - i] = i;
}

KERNEL hoisted(int n, int k, int *narrow, long *wide) {
    for (int i = 0; i < n; i++)
        wide[i] = i, *narrow = k;
}

// The SLP vectorizer
KERNEL in_a_row(int n, int k, int *narrow, long *wide) {
    for (int i = 0; i < 4; i++)
        narrow[i] = k, wide[i] = n;
}

// The passes that drop a store of what seems to be there already
KERNEL stored_again(int n, int k, int *narrow, long *wide) {
    wide[0] = n, wide[1] = wide[k], narrow[0] = k, wide[0] = n;
}

KERNEL put_back(int n, int k, int *narrow, long *wide) {
    long old = wide[0];
    narrow[0] = k + n;
    wide[0] = old;
}

// The pass that merges the stores of two arms
KERNEL in_arms(int n, int k, int *narrow, long *wide) {
    if (n > 9)
        narrow[0] = k, wide[0] = n;
    else
        narrow[0] = n, wide[2] = k, wide[3] = 1;
}

// The scheduler, which would begin with the store whose value is at hand
// ARM-LABEL: scheduled:
// ARM: str x{{[0-9]+}}, [x3]
// ARM: str w1, [x2]
KERNEL scheduled(int n, int k, int *narrow, long *wide) {
    wide[0] = wide[n] / 7, narrow[0] = k;
}

#ifndef KERNELS_ONLY
int printf(const char *, ...);
void *malloc(size_t);

int main(void) {
    static void (*const kernels[])(int, int, int *, long *) = {
        in_lanes, among_many, sunk,     sunk_through_pointer, hoisted, in_a_row, stored_again,
        put_back, in_arms,    scheduled};
    enum { N = 50 };
    long *buffer = malloc((N + 1) * sizeof *buffer);
    for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++) {
        for (int j = 0; j <= N; j++)
            buffer[j] = 1000 + j;
        kernels[i](N, 3, (int *)buffer, buffer);
        unsigned digest = 0;
        for (size_t j = 0; j < (N + 1) * sizeof *buffer; j++)
            digest = digest * 31 + ((unsigned char *)buffer)[j];
        printf("%zu %x\n", i, digest);
    }
}
#endif
