// Weft adds at most 32 KiB of stack while a loop runs, and next to nothing to a frame that a call
// finds there. The stack is painted first, to see how far down it is used.
// RUN: clang -O2 %s -o %t.clang && %t.clang > %t.clangs
// DEFINE: %{check} = %weftcc -O2 -fopenmp-simd -Wno-weft-not-vectorized %s -o %t
// RUN: %{check} -fweft-lanes=24 -Rpass=weft-vectorize 2>&1 | FileCheck %s
// RUN: %t < %t.clangs check
// RUN: %{check} && %t < %t.clangs check
// RUN: %if avx2 %{ %{check} -mavx2 -fweft-always-compact && %t < %t.clangs check %}
#include <stdio.h>

enum { N = 256, PAINTED = 1 << 20, PAINT = 0x5a };
float input[N * 2048], output[N];
volatile int count = N;
static char *frame_at_call;

__attribute__((noinline)) float note_frame(float value) {
    frame_at_call = __builtin_frame_address(0);
    return value;
}

#define SMOOTH(size, finish)                                                                       \
    _Pragma("omp simd") for (int i = 0; i < n; i++) {                                              \
        float t[size], sum = 0;                                                                    \
        t[0] = output[i];                                                                          \
        for (int k = 1; k < n * (size) / N; k++)                                                   \
            t[k] = t[k - 1] * 0.5f + input[k * N + i];                                             \
        for (int k = n * (size) / N - 1; k >= 0; k--)                                              \
            sum = sum * 0.25f + t[k];                                                              \
        output[i] = finish(sum);                                                                   \
    }

__attribute__((noinline)) void several(int n) {
    // CHECK: stack.c:[[@LINE+1]]:{{.*}} vectorized outer loop
    SMOOTH(256, )
    SMOOTH(200, )
    SMOOTH(2048, )
    output[0] += note_frame(0);
}

__attribute__((noinline)) void calling(int n) {
    // CHECK: stack.c:[[@LINE+1]]:{{.*}} vectorized outer loop
    SMOOTH(64, note_frame)
}

__attribute__((noinline)) void escaping(int n) {
    note_frame(0);
    // CHECK: stack.c:[[@LINE+1]]:{{.*}} vectorized outer loop
    for (int i = 0; i < n; i++) {
        float t[96], c = input[i], x = 0, y = 0;
        for (int k = 0; k < n / 3; k++)
            t[k] = input[k * N + i];
        int k = 0;
        for (; k < 1000 && x * x + y * y < 4; k++) {
            float next = x * x - y * y + c;
            y = 2 * x * y + c;
            x = next;
        }
        output[i] = t[k & 63] + x * y;
    }
}

// Returns how much of the stack below it has lost its paint, and paints it again.
__attribute__((noinline)) static long repaint(void) {
    volatile char area[PAINTED];
    long clean = 0;
    while (clean < PAINTED && area[clean] == PAINT) // NOLINT(clang-analyzer-core.*)
        clean++;
    for (long i = 0; i < PAINTED; i++)
        area[i] = PAINT;
    return PAINTED - clean;
}

int main(int argc, char **argv) {
    void (*const kernels[])(int) = {several, calling, escaping};
    int failed = 0;
    for (int i = 0; i < N; i++)
        input[i] = (float)(i % 9) / 8;
    for (int i = 0; i < 3; i++) {
        repaint();
        kernels[i](count);
        long deepest = repaint(), at_call = (char *)__builtin_frame_address(0) - frame_at_call;
        long clangs_deepest = deepest, clangs_at_call = at_call;
        if (argc > 1 && scanf("%ld %ld", &clangs_deepest, &clangs_at_call) != 2)
            return 2;
        printf("%ld %ld\n", deepest, at_call);
        failed |= deepest - clangs_deepest > 32 * 1024;
        failed |= at_call - clangs_at_call > (kernels[i] == calling ? 4096 : 2048);
    }
    return failed;
}
