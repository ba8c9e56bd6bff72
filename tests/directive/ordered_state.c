// What `ordered simd` updates is no reduction, though it starts from the identity of the clause's.
// RUN: clang -O0 -ffp-contract=off %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 -w -fopenmp-simd -ffp-contract=off %s -o %t && %t | diff - %t.want
#include <stdio.h>
#define NOINLINE __attribute__((noinline))
enum { N = 1000 };
int a[N];
float f[N];

NOINLINE void max_and_hash(int n) {
    int m = 0;
    unsigned h = 0;
#pragma omp simd reduction(max : m)
    for (int i = 0; i < n; i++) {
        if (a[i] > m)
            m = a[i];
#pragma omp ordered simd
        h = h * 31 + a[i];
    }
    printf("%d %u\n", m, h);
}

NOINLINE void valid_and_adler(int n) {
    int ok = 1;
    unsigned h = 1;
#pragma omp simd reduction(&& : ok)
    for (int i = 0; i < n; i++) {
        ok = ok && a[i] >= 0;
#pragma omp ordered simd
        h = (h + a[i]) % 65521;
    }
    printf("%d %u\n", ok, h);
}

NOINLINE void max_and_backlog(int n) {
    int m = 0, s = 0;
#pragma omp simd reduction(max : m)
    for (int i = 0; i < n; i++) {
        if (a[i] > m)
            m = a[i];
#pragma omp ordered simd
        {
            s += a[i] - 500;
            if (s < 0)
                s = 0;
        }
    }
    printf("%d %d\n", m, s);
}

NOINLINE void product_and_filter(int n) {
    float p = 1, q = 1;
#pragma omp simd reduction(* : p)
    for (int i = 0; i < n; i++) {
        p *= a[i] == 3 ? 2 : 1;
#pragma omp ordered simd
        q = q * .5f + f[i];
    }
    printf("%g %g\n", p, q);
}

int main(void) {
    for (int i = 0; i < N; i++) {
        a[i] = (i * 7919 + 600) % 1009;
        f[i] = a[i] * .1f;
    }
    max_and_hash(N);
    valid_and_adler(N);
    max_and_backlog(N);
    product_and_filter(N);
}
