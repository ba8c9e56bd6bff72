/* Values that outlive a simd loop: the last match kept by lastprivate(conditional), with
   many, one or no matches, and a linear counter beside a plain lastprivate. */
// REQUIRES: avx2
// RUN: %python %S/../Inputs/check_loops.py %weftcc %s %t -O3 -march=x86-64-v3 -fno-math-errno
#include "../Inputs/self_check.h"

__attribute__((noinline)) void last_over(int n, int level, const int *in, int *match) {
    int where = -7, value = -9;
#pragma omp simd lastprivate(conditional : where, value)
    for (int i = 0; i < n; i++) // expect: vectorized
        if (in[i] > level) {
            where = i;
            value = in[i] - level;
        }
    match[0] = where;
    match[1] = value;
}

__attribute__((noinline)) void widen(int n, const int *in, int *stereo, int *final) {
    int at = 4, sample = 0;
#pragma omp simd linear(at : 2) lastprivate(sample)
    for (int i = 0; i < n; i++) { // expect: vectorized
        sample = in[i] * 3 - i;
        stereo[at++] = sample;
        stereo[at++] = -sample;
    }
    final[0] = at;
    final[1] = n > 0 ? sample : 0;
}

UNOPTIMIZED
static void last_over_ref(int n, int level, const int *in, int *match) {
    UNFUSED
    int where = -7, value = -9;
    for (int i = 0; i < n; i++)
        if (in[i] > level) {
            where = i;
            value = in[i] - level;
        }
    match[0] = where;
    match[1] = value;
}

UNOPTIMIZED
static void widen_ref(int n, const int *in, int *stereo, int *final) {
    UNFUSED
    int at = 4, sample = 0;
    for (int i = 0; i < n; i++) {
        sample = in[i] * 3 - i;
        stereo[at++] = sample;
        stereo[at++] = -sample;
    }
    final[0] = at;
    final[1] = n > 0 ? sample : 0;
}

UNOPTIMIZED
int main(void) {
    static int in[CAP], stereo[2 * CAP], stereo_want[2 * CAP];
    int match[2], final[2], want[2];
    for (unsigned t = 0; t < sizeof trips / sizeof *trips; t++) {
        int n = trips[t];
        for (int i = 0; i < CAP; i++)
            in[i] = below(1000);
        in[n / 3] = 1500;
        for (int i = 0; i < 2 * CAP; i++)
            stereo[i] = stereo_want[i] = -1;
        for (int level = 100; level <= 1700; level += 400) {
            last_over(n, level, in, match);
            last_over_ref(n, level, in, want);
            CHECK(match, want, 2);
        }
        widen(n, in, stereo, final);
        widen_ref(n, in, stereo_want, want);
        CHECK(stereo, stereo_want, 2 * CAP);
        CHECK(final, want, 2);
    }
    return bad;
}
