// A divisor of 0 that a branch keeps away raises no flag, though lanes divide in floating point.
// RUN: %weftcc -O2 -fopenmp-simd -Werror=weft-not-vectorized %s -lm -o %t && %t
#include <fenv.h>
#include <stddef.h>

__attribute__((noinline)) void running_sums(int n, int m, const int *restrict a, int *restrict sums,
                                            const int *restrict extra, int period) {
#pragma omp simd
    for (int j = 0; j < n; j++) {
        int total = 0;
        for (int k = 0; k < m; k++) {
            total += a[k * n + j];
            if (extra)
                total += extra[(j + 3) % period];
            sums[k * n + j] = total;
        }
    }
}

static int a[71 * 9], sums[71 * 9];

int main(int count, char **arguments) {
    (void)arguments;
    feclearexcept(FE_ALL_EXCEPT);
    running_sums(70 + count, 8 + count, a, sums, count > 1 ? a : NULL, count - 1);
    return fetestexcept(FE_INVALID | FE_DIVBYZERO) != 0;
}
