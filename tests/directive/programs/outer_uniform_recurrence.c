/* Outer loops whose inner loop is serial and has the same run-time length in every
   iteration: one without a pragma, one with a pragma and uniform branches, and one
   that carries a dependence along the outer loop. */
// REQUIRES: avx2
// RUN: %python %S/../Inputs/check_loops.py %weftcc %s %t -O3 -march=x86-64-v3 -fno-math-errno
#define MOST_TRIPS 1031
#include "../Inputs/self_check.h"

__attribute__((noinline)) void settle(int n, int steps, const float *restrict goal,
                                      float *restrict out) {
    if (steps < 1)
        return;
    for (int i = 0; i < n; i++) { // expect: vectorized
        float x = 0.0f, v = 1.0f;
        for (int s = 0; s < steps; s++) {
            v = v * 0.875f + (goal[i] - x) * 0.125f;
            x += v;
        }
        out[i] = x;
    }
}

__attribute__((noinline)) void filter(int n, int taps, const float *coef, const float *in,
                                      float *out) {
    if (taps < 1)
        return;
#pragma omp simd simdlen(8)
    for (int i = 0; i < n; i++) { // expect: vectorized
        float acc = 0.0f;
        for (int j = 0; j < taps; j++)
            if (coef[j] != 0.0f)
                acc += coef[j] * in[i + j];
        out[i] = acc;
    }
}

__attribute__((noinline)) void diffuse(int n, int cols, unsigned (*restrict g)[24]) {
    if (cols < 3)
        return;
    for (int i = 0; i < n; i++) // expect: scalar
        for (int j = 1; j < cols - 1; j++)
            g[i + 1][j] = (g[i][j + 1] ^ g[i + 1][j - 1]) * 5u + 1u;
}

UNOPTIMIZED
static void settle_ref(int n, int steps, const float *restrict goal, float *restrict out) {
    UNFUSED
    if (steps < 1)
        return;
    for (int i = 0; i < n; i++) {
        float x = 0.0f, v = 1.0f;
        for (int s = 0; s < steps; s++) {
            v = v * 0.875f + (goal[i] - x) * 0.125f;
            x += v;
        }
        out[i] = x;
    }
}

UNOPTIMIZED
static void filter_ref(int n, int taps, const float *coef, const float *in, float *out) {
    UNFUSED
    if (taps < 1)
        return;
    for (int i = 0; i < n; i++) {
        float acc = 0.0f;
        for (int j = 0; j < taps; j++)
            if (coef[j] != 0.0f)
                acc += coef[j] * in[i + j];
        out[i] = acc;
    }
}

UNOPTIMIZED
static void diffuse_ref(int n, int cols, unsigned (*restrict g)[24]) {
    UNFUSED
    if (cols < 3)
        return;
    for (int i = 0; i < n; i++)
        for (int j = 1; j < cols - 1; j++)
            g[i + 1][j] = (g[i][j + 1] ^ g[i + 1][j - 1]) * 5u + 1u;
}

UNOPTIMIZED
int main(void) {
    static float in[CAP], coef[24], out[CAP], want[CAP];
    static unsigned grid[CAP][24], grid_want[CAP][24];
    for (unsigned t = 0; t < sizeof trips / sizeof *trips; t++) {
        int n = trips[t];
        for (int len = 0; len <= 24; len += len < 2 ? 1 : 11) {
            for (int i = 0; i < CAP; i++) {
                in[i] = below(2000) / 7.0f;
                out[i] = want[i] = -1.0f;
                for (int j = 0; j < 24; j++)
                    grid[i][j] = grid_want[i][j] = below(1000);
            }
            for (int j = 0; j < 24; j++)
                coef[j] = below(3) / 3.0f;
            settle(n, len, in, out);
            settle_ref(n, len, in, want);
            CHECK(out, want, CAP);
            filter(n, len, coef, in, out);
            filter_ref(n, len, coef, in, want);
            CHECK(out, want, CAP);
            diffuse(n, len, grid);
            diffuse_ref(n, len, grid_want);
            for (int i = 0; i < CAP && !bad; i++)
                CHECK(grid[i], grid_want[i], 24);
        }
    }
    return bad;
}
