/* Simd loops with an array that belongs to each iteration: one declared in the body and
   read at a varying index, one named in a private clause and filled by inner loops. */
// REQUIRES: avx2
// RUN: %python %S/../Inputs/check_loops.py %weftcc %s %t -O3 -march=x86-64-v3 -fno-math-errno
#include "../Inputs/self_check.h"

__attribute__((noinline)) void pick(int n, const float *frac, const int *which, float *picked) {
#pragma omp simd
    for (int i = 0; i < n; i++) { // expect: vectorized
        float t = frac[i], u = 1.0f - t, w[4];
        w[0] = u * u * u;
        w[1] = 3.0f * u * u * t;
        w[2] = 3.0f * u * t * t;
        w[3] = t * t * t;
        picked[i] = w[which[i] & 3];
    }
}

__attribute__((noinline)) void bezier(int n, int points, const float *control, const float *frac,
                                      float *curve) {
    if (points < 2)
        return;
    float work[12];
#pragma omp simd simdlen(8) private(work)
    for (int i = 0; i < n; i++) { // expect: vectorized
        work[0] = frac[i];
        for (int k = 1; k < points; k++)
            work[k] = control[k] + frac[i];
        for (int level = points - 1; level > 0; level--)
            for (int k = 0; k < level; k++)
                work[k] += (work[k + 1] - work[k]) * frac[i];
        curve[i] = work[0];
    }
}

UNOPTIMIZED
static void pick_ref(int n, const float *frac, const int *which, float *picked) {
    UNFUSED
    for (int i = 0; i < n; i++) {
        float t = frac[i], u = 1.0f - t, w[4];
        w[0] = u * u * u;
        w[1] = 3.0f * u * u * t;
        w[2] = 3.0f * u * t * t;
        w[3] = t * t * t;
        picked[i] = w[which[i] & 3];
    }
}

UNOPTIMIZED
static void bezier_ref(int n, int points, const float *control, const float *frac, float *curve) {
    UNFUSED
    if (points < 2)
        return;
    float work[12];
    for (int i = 0; i < n; i++) {
        work[0] = frac[i];
        for (int k = 1; k < points; k++)
            work[k] = control[k] + frac[i];
        for (int level = points - 1; level > 0; level--)
            for (int k = 0; k < level; k++)
                work[k] += (work[k + 1] - work[k]) * frac[i];
        curve[i] = work[0];
    }
}

UNOPTIMIZED
int main(void) {
    static float frac[CAP], control[12], picked[CAP], curve[CAP], want[CAP];
    static int which[CAP];
    for (unsigned t = 0; t < sizeof trips / sizeof *trips; t++) {
        int n = trips[t];
        for (int i = 0; i < CAP; i++) {
            frac[i] = below(1000) / 999.0f;
            which[i] = below(100);
            picked[i] = curve[i] = want[i] = -1.0f;
        }
        for (int k = 0; k < 12; k++)
            control[k] = below(100) / 3.0f;
        pick(n, frac, which, picked);
        pick_ref(n, frac, which, want);
        CHECK(picked, want, CAP);
        for (int points = 2; points <= 12; points += 5) {
            bezier(n, points, control, frac, curve);
            bezier_ref(n, points, control, frac, want);
            CHECK(curve, want, CAP);
        }
    }
    return bad;
}
