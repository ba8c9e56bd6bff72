// LLVM rotates a loop so that a local array is filled in one iteration and used in the next.
// RUN: %compare | FileCheck %s
#include "../vectorize/Inputs/fenced.h"

#define BLEND(t)                                                                                   \
    float sum = 0;                                                                                 \
    for (int k = 0; k < m; k++)                                                                    \
        sum = sum * (g * g) + t[k & 1];                                                            \
    y[i] = sum

KERNEL filled_before_exit(long n, int m, float g, const float *restrict x, float *restrict y) {
    for (long i = 0;; i++) {
        float t[2] = {x[i], 2 * x[i]};
        if (i >= n)
            break;
        BLEND(t);
    }
}

KERNEL used_after_exit(long n, int m, float g, const float *restrict x, float *restrict y) {
    for (long i = 0;; i++) {
        float t[2] = {x[i], 2 * x[i]};
        BLEND(t);
        if (i + 1 >= n) {
            y[0] = t[m & 1];
            break;
        }
    }
}

// CHECK: vectorized within_iteration
KERNEL within_iteration(long n, int m, float g, const float *restrict x, float *restrict y) {
    for (long i = 0; i < n; i++) {
        float t[2] = {x[i], 2 * x[i]};
        BLEND(t);
    }
}

int main(void) {
    for (long n = 1; n < 100; n += 7) {
        float *x = fenced_floats(n + 1), *y = fenced_floats(n);
        filled_before_exit(n, 2, 1, x, y);
        print_digest("filled_before_exit", y, 4 * n);
        used_after_exit(n, 3, 1, x, y);
        print_digest("used_after_exit", y, 4 * n);
        within_iteration(n, 4, 1, x, y);
        print_digest("within_iteration", y, 4 * n);
    }
}
