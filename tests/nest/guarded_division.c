// With traps on, the source's nest runs, and must still test before it divides.
// RUN: %weftcc -O2 %s -lm -o %t && %t
// RUN: %weftcc -O2 -DTEST='sum != 0 && sum < 100' %s -lm -o %t && %t
// RUN: %if avx2 %{ %weftcc -O2 -march=x86-64-v3 %s -lm -o %t && %t %}
#define _GNU_SOURCE
#include <fenv.h>

#ifndef TEST
#define TEST sum != 0
#endif

enum { N = 97 };

__attribute__((noinline)) void damped_product(int rows, int n, int m, const float *a,
                                              const float *b, float *c, float *d) {
    for (int j = 0; j < n; j++)
        for (int i = 0; i < m; i++)
            d[i * n + j] += 1;
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < n; j++) {
            float sum = 0;
            for (int k = 0; k < m; k++) {
                if (TEST)
                    sum += b[k * n + j] / sum;
                sum += a[i * m + k] * b[k * n + j];
            }
            c[i * n + j] = sum;
        }
    }
}

struct {
    double shift, spacing;
} grid;

// Nor may the guard work out an index that the source does not.
__attribute__((noinline)) void move_rows(long m, long n, double *a, const double *b,
                                         const char *is_moved) {
    for (long j = 0; j < n; j++)
        for (long i = 0; i < m; i++) {
            a[i * n + j] += 1;
            if (is_moved[i])
                a[i * n + j] += b[j + (long)(grid.shift / grid.spacing)];
        }
}

int main(void) {
    static float a[1] = {2}, b[N], c[N], d[N];
    static double rows[N * N * N], added[N];
    static char is_moved[N * N];
    for (int j = 0; j < N; j++)
        b[j] = 3;
    feenableexcept(FE_DIVBYZERO | FE_INVALID);
    damped_product(1, N, 1, a, b, c, d);
    move_rows(N * N, N, rows, added, is_moved);
    return c[N - 1] != 6;
}
