// A true promise is kept and used, whatever LLVM does to the order of the loop's accesses.
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.expected
// RUN: %weftcc -O2 -fopenmp-simd -fweft-lanes=8 -Werror=weft %s -o %t && %t | diff %t.expected -
// RUN: %release_bin/weftcc -O3 -fopenmp-simd -fweft-lanes=4 -Werror=weft %s -o %t && %t | diff %t.expected -
#include "Inputs/harness.h"

#define LOOP __attribute__((noinline)) void

/* The store before the `goto` is no part of the inner loop in the IR. */
LOOP leaving(int n, int depth, const int *in, int *low, int *high, int *out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        unsigned state = in[i];
        for (int k = 0; k < depth; k++) {
            switch (state & 3) {
            case 0:
                out[k * n + i] = state;
                break;
            case 2:
                high[k * n + i] = state;
                goto done;
            default:
                state ^= low[k * n + i];
            }
            state = state * 5 + in[k];
        }
    done:
        out[i] = state;
    }
}

KERNEL(leaving_apart) {
    static int spare[SIZE];
    leaving(n, 3, a, b, c, spare);
    memcpy(a, spare, sizeof a);
}

/* What one iteration stores on its way out, the next reads in the same round. */
KERNEL(leaving_forward) {
    for (int i = 0; i < n; i++)
        a[i] = 4 * a[i] + 2 + i % 2;
    leaving(n, 1, a, b, b + 1, c);
}

LOOP default_first(int n, const int *kind, const int *at, int *to, const int *from, int *out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        switch (kind[i]) {
        default:
            to[at[i]] = i;
            break;
        case 1:
            out[i] = from[at[i]];
            break;
        case 2:
            out[i] += 2 * from[at[i]];
        }
    }
}

KERNEL(switch_forward) {
    static int at[SIZE];
    for (int i = 0; i < n; i++)
        at[i] = i;
    default_first(n, c, at, b + 1, b, a);
}

/* Once unrolled, the load of each round follows the store of the round before. */
LOOP unrolled(int n, const int *at, const int *from, int *to) {
#pragma omp simd
    for (int i = 0; i < n; i++)
        for (int k = 0; k < 3; k++)
            to[at[i] + k * (n + 1)] = from[at[i] + k * (n + 1)] + k;
}

KERNEL(unrolled_forward) {
    for (int i = 0; i < n; i++)
        c[i] = i;
    unrolled(n, c, a + 1, a);
}

LOOP one_writer(int n, int depth, int chosen, const int *restrict in, int *restrict probe) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < depth; k++)
            if (in[k * n + i] > 100 && i == chosen)
                probe[0] += k + i;
        if (i == chosen + 1)
            for (int k = 0; k < depth; k++)
                probe[1] += probe[1] * in[k] % 7 + 1;
    }
}

KERNEL(only_one_writes) {
    one_writer(n, 3, n / 2, a, c);
}

/* Merged, the two stores would be one with an address that no check covers. */
LOOP two_places(int n, const int *in, int *first, int *second) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        if (i % 3 == 0)
            first[n - i] = 1;
        else
            second[2 * i] = in[i];
    }
}

KERNEL(unmerged) {
    two_places(n, c, a, b);
}

/* With no clause, the product is known only by its form, which LLVM changes. */
KERNEL(signs) {
    int sign = n;
#pragma clang loop vectorize(assume_safety)
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < c[i]; k++)
            a[i] += a[i] / 3;
        sign *= b[i] < 0 ? -1 : 1;
    }
    results[0] = sign;
}

int main(void) {
    RUN(leaving_apart);
    RUN(leaving_forward);
    RUN(switch_forward);
    RUN(unrolled_forward);
    RUN(only_one_writes);
    RUN(unmerged);
    RUN(signs);
}
