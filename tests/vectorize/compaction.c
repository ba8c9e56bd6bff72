// Inner loops of uneven length, at sizes around a vector and a chunk.
// REQUIRES: avx2
// RUN: clang -O0 -ffp-contract=off %s -lm -o %t.plain && %t.plain > %t.want
// DEFINE: %{flags} =
// DEFINE: %{check} = %weftcc -O2 -march=x86-64-v3 -fopenmp-simd -ffp-contract=off -fno-math-errno \
// DEFINE:     -fverify-intermediate-code -Rpass-analysis=weft-vectorize -fno-caret-diagnostics \
// DEFINE:     %{flags} %s -lm -o %t 2> %t.remarks && %t | diff - %t.want
// RUN: %{check}
// RUN: FileCheck %s --check-prefix=CHOSEN < %t.remarks
// REDEFINE: %{flags} = -fweft-always-compact -fweft-lanes=8
// RUN: %{check}
// RUN: FileCheck %s --implicit-check-not=compacted < %t.remarks
// REDEFINE: %{flags} = -fweft-always-compact -fweft-lanes=12
// RUN: %{check}
// RUN: %if aarch64 %{ %weftcc -O2 --target=aarch64-linux-gnu -static -fuse-ld=lld -fopenmp-simd \
// RUN:     -ffp-contract=off -fno-math-errno -fweft-always-compact -fweft-lanes=8 \
// RUN:     -Rpass-analysis=weft-vectorize %s -lm -o %t 2> %t.remarks && grep -c compacted %t.remarks \
// RUN:     && qemu-aarch64 %t | diff - %t.want %}
// REDEFINE: %{flags} = -fno-weft-compact
// RUN: %{check}
// RUN: not grep compacted %t.remarks
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define KERNEL __attribute__((noinline)) void
enum { MOST = 2500 };

KERNEL collatz(int n, const int *restrict in, int *restrict out) {
    // CHOSEN: :[[@LINE+2]]:1: {{.*}} compacted
    // CHECK: :[[@LINE+1]]:1: {{.*}} compacted
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int steps = 0;
        for (uint32_t x = in[i] + 1; x != 1; steps++)
            x = x % 2 ? 3 * x + 1 : x / 2;
        out[i] = steps;
    }
}

// Three ways out, each with its own result; doubles, a byte and a pointer in the queue.
KERNEL three_exits(int n, const int *restrict in, int *restrict out) {
    // CHECK: :[[@LINE+1]]:1: {{.*}} compacted
#pragma omp simd
    for (int i = 0; i < n; i++) {
        const int *at = &in[in[i] % 64];
        double sum = in[i] % 7;
        uint8_t hash = (uint8_t)i;
        for (int k = 0; k < 40; k++) {
            hash = hash * 5 + *at;
            at += hash & 3;
            sum = 0.9 * sum + hash % 16;
            if (hash < 6) {
                out[i] = -k;
                goto next;
            }
            if (sum > 85) {
                out[i] += (int)(at - in);
                goto next;
            }
        }
        out[i] = (int)sum;
    next:;
    }
}

// The counter and what it reads stay scalars, from one round to the next. Only some lanes enter,
// and the outer loop has a store ahead of the inner one, a reduction and a last value.
KERNEL shared_state(int n, const int *restrict in, int *restrict out) {
    int total = 0, last = 0;
    // CHECK: :[[@LINE+1]]:1: {{.*}} compacted
#pragma omp simd reduction(+ : total) lastprivate(last)
    for (int i = 0; i < n; i++) {
        out[i] = i;
        int x = in[i], k = 0;
        if (x % 5 != 0) {
            float weight = (float)in[1];
            for (; x > 100 && k < in[0] % 8 + 30; k++, weight *= 0.75f)
                x -= in[k] % 97 + (int)weight % 3;
        }
        total += k;
        last = x;
    }
    out[MOST] = total;
    out[MOST + 1] = n > 0 ? last : 0;
}

KERNEL nested(int n, const int *restrict in, int *restrict out) {
    // CHECK: :[[@LINE+1]]:1: {{.*}} compacted
#pragma omp simd
    for (int i = 0; i < n; i++) {
        unsigned x = in[i], rounds = 0;
        while (x > 9) {
            unsigned digits = 0;
            for (unsigned rest = x; rest > 0; rest /= 10)
                digits += rest % 10;
            x = x / 3 + digits % 2;
            rounds += digits;
        }
        out[i] = (int)rounds;
    }
}

// None of these may run out of turn.
KERNEL short_reach(int n, const int *restrict in, int *restrict out) {
#pragma omp simd safelen(16)
    for (int i = 16; i < n; i++) {
        int x = out[i - 16] % 100 + in[i];
        while (x % 11 != 0)
            x += x % 3 + 1;
        out[i] = x;
    }
}

KERNEL reads_own_write(int n, const int *restrict in, int *restrict out) {
#pragma omp simd
    for (int i = 1; i < n; i++) {
        out[i] = in[i];
        int x = in[i] % 50;
        while (out[i - x % 2] % 13 != x % 13 && x < 90)
            x++;
        out[MOST + i] = x;
    }
}

KERNEL uses_scan(int n, const int *restrict in, int *restrict out) {
    int sum = 0;
#pragma omp simd reduction(inscan, + : sum)
    for (int i = 0; i < n; i++) {
        sum += in[i] % 10;
#pragma omp scan inclusive(sum)
        int x = sum;
        while (x % 7 != 0 && x < sum + 50)
            x += x % 4 + 1;
        out[i] = x;
    }
}

int main(void) {
    static void (*const kernels[])(int, const int *, int *) = {
        collatz, three_exits, shared_state, nested, short_reach, reads_own_write, uses_scan};
    static const int sizes[] = {0, 1, 8, 9, 25, 97, 679, 680, 1020, 1024, 1025, 2049, MOST};
    static int in[MOST], out[2 * MOST];
    for (int i = 0; i < MOST; i++)
        in[i] = rand() % 3000;
    for (unsigned k = 0; k < sizeof kernels / sizeof *kernels; k++) {
        for (unsigned s = 0; s < sizeof sizes / sizeof *sizes; s++) {
            for (int i = 0; i < 2 * MOST; i++)
                out[i] = i;
            kernels[k](sizes[s], in, out);
            unsigned hash = 0;
            for (int i = 0; i < 2 * MOST; i++)
                hash = hash * 31 + (unsigned)out[i];
            printf("%u %d %08x\n", k, sizes[s], hash);
        }
    }
    return 0;
}
