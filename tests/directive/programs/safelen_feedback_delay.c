/* Feedback delay lines under safelen: a delay that changes per sample and is never below 8,
   a fixed delay with a safelen that is not a power of two, a lexically forward dependence
   through overlapping pointers, and a true recurrence under safelen(1). */
// REQUIRES: avx2
// RUN: %python %S/../Inputs/check_loops.py %weftcc %s %t -O3 -march=x86-64-v3 -fno-math-errno
#include "../Inputs/self_check.h"

__attribute__((noinline)) void chorus(int n, const int *delay, float *line) {
#pragma omp simd safelen(8)
    for (int i = 0; i < n; i++) // expect: vectorized
        line[i] += 0.5f * line[i - delay[i]];
}

__attribute__((noinline)) void comb(int n, int delay, float *line) {
#pragma omp simd safelen(6)
    for (int i = 0; i < n; i++) // expect: vectorized
        line[i] -= 0.25f * line[i - delay];
}

__attribute__((noinline)) void relay(int n, const float *in, float *ahead, const float *behind,
                                     float *out) {
#pragma omp simd
    for (int i = 0; i < n; i++) { // expect: vectorized
        ahead[i] = in[i] * 3.0f;
        out[i] = behind[i] + 1.0f;
    }
}

__attribute__((noinline)) void squash(int n, float *line) {
#pragma omp simd safelen(1)
    for (int i = 0; i < n; i++) // expect: scalar
        line[i] = line[i] / (1.0f + line[i - 1] * line[i - 1]);
}

UNOPTIMIZED
static void chorus_ref(int n, const int *delay, float *line) {
    UNFUSED
    for (int i = 0; i < n; i++)
        line[i] += 0.5f * line[i - delay[i]];
}

UNOPTIMIZED
static void comb_ref(int n, int delay, float *line) {
    UNFUSED
    for (int i = 0; i < n; i++)
        line[i] -= 0.25f * line[i - delay];
}

UNOPTIMIZED
static void relay_ref(int n, const float *in, float *ahead, const float *behind, float *out) {
    UNFUSED
    for (int i = 0; i < n; i++) {
        ahead[i] = in[i] * 3.0f;
        out[i] = behind[i] + 1.0f;
    }
}

UNOPTIMIZED
static void squash_ref(int n, float *line) {
    UNFUSED
    for (int i = 0; i < n; i++)
        line[i] = line[i] / (1.0f + line[i - 1] * line[i - 1]);
}

UNOPTIMIZED
int main(void) {
    static float in[CAP], line[CAP], want[CAP], out[CAP], out_want[CAP];
    static int delay[CAP];
    for (unsigned t = 0; t < sizeof trips / sizeof *trips; t++) {
        int n = trips[t];
        for (int step = 0; step < 6; step++) {
            for (int i = 0; i < CAP; i++) {
                in[i] = below(1000) / 9.0f;
                line[i] = want[i] = below(1000) / 300.0f;
                out[i] = out_want[i] = -1.0f;
                delay[i] = 8 + below(1 + 3 * step);
            }
            chorus(n, delay, line + 32);
            chorus_ref(n, delay, want + 32);
            CHECK(line, want, CAP);
            comb(n, 6 + step * step, line + 32);
            comb_ref(n, 6 + step * step, want + 32);
            CHECK(line, want, CAP);
            squash(n, line + 1);
            squash_ref(n, want + 1);
            CHECK(line, want, CAP);
            relay(n, in, line + step, line, out);
            relay_ref(n, in, want + step, want, out_want);
            CHECK(out, out_want, CAP);
        }
    }
    return bad;
}
