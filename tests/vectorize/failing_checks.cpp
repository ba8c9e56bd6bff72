// Assertions and bounds checks do not keep a simd loop scalar, and still stop the program.
// RUN: %weftcxx -O2 -fopenmp-simd -fweft-lanes=4 -Werror=weft-not-vectorized -fverify-intermediate-code %s -o %t
// RUN: clang++ -O0 %s -o %t.plain && %t.plain > %t.want && %t | diff - %t.want
// RUN: not %t 13 1000 2>&1 | FileCheck %s --check-prefix=REPORTED
// RUN: not --crash %t 13 -5 2>&1 | FileCheck %s --check-prefix=ASSERTED
// RUN: not --crash %t 22 40 2>&1 | FileCheck %s --check-prefix=THROWN
// RUN: not %t 22 7 2>&1 | FileCheck %s --check-prefix=UNKNOWN
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <vector>

enum { N = 23, M = 3 };

__attribute__((noinline)) int total(int n, int m, const int *in) {
    int sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++) {
            // REPORTED: 1000 at 13, 1
            if (in[j * n + i] > 99) {
                fprintf(stderr, "%d at %d, %d\n", in[j * n + i], i, j);
                exit(1);
            }
            // ASSERTED: Assertion `in[j * n + i] >= 0' failed
            assert(in[j * n + i] >= 0);
            sum += in[j * n + i] * i;
        }
    }
    return sum;
}

// THROWN: __n (which is 40) >= this->size() (which is 8)
__attribute__((noinline)) void look_up(int n, const std::vector<int> &table, const int *in,
                                       int *out) {
#pragma omp simd
    for (int i = 0; i < n; i++)
        out[i] = table.at(in[i]);
}

// The loop's own exit ends the program too.
[[noreturn]] __attribute__((noinline)) void finish(int n, const int *in, int *out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        switch (in[i]) {
        case 0:
        case 1:
            out[i] = out[i] * 3;
            break;
        case 2:
            break;
        default:
            // UNKNOWN: unknown kind 7
            fprintf(stderr, "unknown kind %d\n", in[i]);
            _Exit(1);
        }
    }
    for (int i = 0; i < n; i++)
        printf("%d\n", out[i]);
    exit(0);
}

int main(int count, char **words) {
    static int in[N * M], out[N];
    for (int i = 0; i < N * M; i++)
        in[i] = i * i % 3 + i % 2;
    if (count == 3)
        in[N + atoi(words[1])] = atoi(words[2]);
    printf("%d\n", total(N, M, in));
    look_up(N, {3, 1, 4, 1, 5, 9, 2, 6}, in + N, out);
    finish(N, in + N, out);
}
