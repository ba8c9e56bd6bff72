// With traps on, the source's nest runs, and must still test before it divides.
// RUN: %weftcc -O2 %s -lm -o %t && %t
// RUN: %if avx2 %{ %weftcc -O2 -march=x86-64-v3 %s -lm -o %t && %t %}
#define _GNU_SOURCE
#include <fenv.h>

enum { N = 97 };

__attribute__((noinline)) void damped_product(int rows, int n, int m, const float *a,
                                              const float *b, float *c) {
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < n; j++) {
            float sum = 0;
            for (int k = 0; k < m; k++) {
                if (sum != 0)
                    sum += b[k * n + j] / sum;
                sum += a[i * m + k] * b[k * n + j];
            }
            c[i * n + j] = sum;
        }
    }
}

int main(void) {
    static float a[1] = {2}, b[N], c[N];
    for (int j = 0; j < N; j++)
        b[j] = 3;
    feenableexcept(FE_DIVBYZERO | FE_INVALID);
    damped_product(1, N, 1, a, b, c);
    return c[N - 1] != 6;
}
