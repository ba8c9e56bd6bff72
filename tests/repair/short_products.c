// The high bits of a 64-bit product of shorts, which LLVM 22's x86 back end gets wrong unaided.
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.want
// DEFINE: %{check} = %weftcc -fopenmp-simd -Werror=weft-not-vectorized %s -o %t
// RUN: %{check} -O1 -fweft-lanes=8 && %t | diff - %t.want
// RUN: %{check} -O2 -fweft-lanes=8 && %t | diff - %t.want
// RUN: %if avx2 %{ %{check} -O3 -mavx2 -fweft-lanes=16 && %t | diff - %t.want %}
// RUN: %if avx2 %{ %{check} -O2 -mavx2 && %t | diff - %t.want %}
#include "../vectorize/Inputs/fenced.h"

// The first factor is known to be short only once the search for it is over.
#define SCALE(name, Result, expression)                                                            \
    KERNEL name(int n, const short *restrict a, const short *restrict b, Result *restrict out) {   \
        _Pragma("omp simd") for (int i = 0; i < n; i++) {                                          \
            int k = a[i];                                                                          \
            for (int step = 0; step < n && k % 8 != 0; step++)                                     \
                k = 3 * k % 50001 + 1;                                                             \
            long long x = (short)k, y = b[i];                                                      \
            out[i] = (Result)(expression);                                                         \
        }                                                                                          \
    }

SCALE(by_17, short, (x * y) >> 17)
SCALE(by_24, short, (x * y) >> 24)
SCALE(by_32, short, (x * y) >> 32)
SCALE(by_56, short, (unsigned long long)(x * y) >> 56)
SCALE(constant, short, (x * -12345) >> 20)
SCALE(byte, signed char, (x * y) >> 28)

// One factor is the same in all lanes.
KERNEL shared(int n, const short *restrict a, const short *restrict b, short *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++)
        if (a[i] & 1)
            out[i] = (short)((long long)(short)(100000 % n) * b[i] >> 32);
}

int main(void) {
    enum { N = 203 };
    const short *a = fenced_bytes(2 * N), *b = fenced_bytes(2 * N);
    short *out = fenced(2 * N);
    static void (*const kernels[])(int, const short *, const short *,
                                   short *) = {by_17, by_24, by_32, by_56, constant, shared};
    for (unsigned k = 0; k < sizeof kernels / sizeof *kernels; k++) {
        kernels[k](N, a, b, out);
        print_digest("shorts", out, 2 * N);
    }
    byte(N, a, b, (signed char *)out);
    print_digest("bytes", out, N);
    return 0;
}
