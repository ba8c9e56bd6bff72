// A loop with hundreds of states does not get so many vectors that their spills fill the frame.
// REQUIRES: avx2
// RUN: %release_bin/weftcc -O2 -march=x86-64-v3 %s -o %t && %t
#include <stdint.h>
#include <stdio.h>

#define TEN(M, k) M(k##0) M(k##1) M(k##2) M(k##3) M(k##4) M(k##5) M(k##6) M(k##7) M(k##8) M(k##9)
#define FIFTY(M, k) TEN(M, k##0) TEN(M, k##1) TEN(M, k##2) TEN(M, k##3) TEN(M, k##4)
#define ALL(M) FIFTY(M, a) FIFTY(M, b) FIFTY(M, c) FIFTY(M, d)
#define DECLARE(k) float s##k = 0;
#define SECTION(k) s##k = t = t * .5f + s##k;

uintptr_t frames[400];

__attribute__((noinline)) void walk(int depth, float *restrict v, const float *restrict w, int n,
                                    int m) {
    frames[depth] = (uintptr_t)__builtin_frame_address(0);
    if (depth)
        walk(depth - 1, v, w, n, m);
    for (int i = 0; i < n; i++) {
        float x = v[i], t = 0;
        ALL(DECLARE)
        for (int j = 0; j < m; j++) {
            t = x * w[j];
            ALL(SECTION)
        }
        v[i] = t;
    }
}

float v[64], w[4];
int main(void) {
    walk(1, v, w, 64, 4);
    unsigned long frame = frames[1] - frames[0];
    printf("frame of %lu bytes\n", frame);
    fflush(stdout);
    walk(399, v, w, 1, 4);
    return frame > 32768;
}
