// Past the first few loops of a function, several are emitted at once. Each may use the others' results.
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O1 -fopenmp-simd -fweft-lanes=2 -fverify-intermediate-code -Rpass=weft-vectorize -qopt-report-file=%t.report \
// RUN:     %s -o %t 2>&1 | grep 'remark: vectorized' | count 28
// RUN: %t | diff - %t.want
#include <assert.h>
#include <stdio.h>

#define PRAGMA(words) _Pragma(#words)
#define ROUND                                                                                      \
    PRAGMA(omp simd reduction(+ : sum) linear(at : 2))                                             \
    for (int i = 0; i < n; i++) {                                                                  \
        for (int j = 0; j < (in[i] & 3); j++)                                                      \
            sum += in[at + j];                                                                     \
        at += 2;                                                                                   \
    }                                                                                              \
    PRAGMA(omp simd lastprivate(last))                                                             \
    for (last = sum % 3; last < at; last += 2)                                                     \
        out[last] += sum;                                                                          \
    for (int k = 0; k < sum % 4; k++) {                                                            \
        PRAGMA(omp simd)                                                                           \
        for (int i = k; i < last; i++)                                                             \
            out[i] ^= in[i + k];                                                                   \
    }                                                                                              \
    PRAGMA(omp simd)                                                                               \
    for (int i = 0; i < last; i++) {                                                               \
        assert(in[i] >= 0);                                                                        \
        out[i] += last;                                                                            \
    }                                                                                              \
    at = last % 5;

__attribute__((noinline)) int rounds(int n, const int *in, int *out) {
    int sum = 0, at = 0, last = 0;
    ROUND ROUND ROUND ROUND ROUND ROUND ROUND;
    return sum + at;
}

int main(void) {
    enum { N = 64 };
    static int in[N], out[N];
    for (int i = 0; i < N; i++)
        in[i] = i * i % 23;
    printf("%d\n", rounds(13, in, out));
    for (int i = 0; i < N; i++)
        printf("%d\n", out[i]);
    return 0;
}
