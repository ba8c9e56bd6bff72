// A load is made early only if the source is sure to make it, or one further on in the same object.
// RUN: %compare | FileCheck %s
#include "../vectorize/Inputs/fenced.h"

struct calibration {
    int *fix, **rows;
};
static int out[256];

__attribute__((noinline)) void wait_for_frame(void) {
    static volatile int frames;
    print_digest("frame", out, sizeof out);
    if (++frames > 3)
        exit(0);
}

// In a function with no way out, LLVM takes the rare arm for one that always runs.
KERNEL serve(int n, int m, const int *in, int *to, const struct calibration *c) {
    for (;;) {
        wait_for_frame();
        for (int i = 0; i < n; i++) {
            int v = in[i], sum = 0;
            for (int k = 0; k < m; k++)
                sum = sum * 3 + (v >> k);
            if (v < 0)
                sum += c->fix[i] + c->rows[i][0];
            to[i] = sum;
        }
    }
}

#define PAIRS(name, leave_early)                                                                   \
    KERNEL name(long n, long room, int m, const float *restrict a, float *restrict y,              \
                float *restrict z) {                                                               \
        for (long i = 0; i < room; i++) {                                                          \
            z[i] = 1;                                                                              \
            leave_early;                                                                           \
            float v = a[2 * i];                                                                    \
            for (int k = 0; k < m; k++)                                                            \
                v = v / (1 + v * v) + 1;                                                           \
            if (v > 100)                                                                           \
                v += a[2 * i + 1];                                                                 \
            y[i] = v;                                                                              \
        }                                                                                          \
    }
// The last pair has no second half.
// CHECK-DAG: vectorized pairs_then_exit
PAIRS(pairs_then_exit, if (i == n) break)
// CHECK-DAG: vectorized pairs_to_the_end
PAIRS(pairs_to_the_end, )

int main(void) {
    static float y[200], z[200];
    for (long n = 1; n < 100; n++) {
        const float *a = fenced_floats(2 * n - 1);
        pairs_then_exit(n, 200, 3, a, y, z);
        pairs_to_the_end(n, n, 2, a, z, y);
        print_digest("pairs", y, sizeof y);
    }
    static int in[256];
    struct calibration *volatile none = NULL;
    serve(256, 4, in, out, none);
}
