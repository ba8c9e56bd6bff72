/* Simd loops that call declare simd functions which cannot be inlined: one with uniform and
   linear parameters, and one called under a condition that stores through a pointer. */
// REQUIRES: avx2
// RUN: %python %S/../Inputs/check_loops.py %weftcc %s %t -O3 -march=x86-64-v3 -fno-math-errno
#include "../Inputs/self_check.h"

#pragma omp declare simd uniform(window, gain) linear(at : 1) notinbranch
__attribute__((noinline)) float shape(float x, const float *window, int at, float gain) {
    float y = x * gain * window[at];
    return y / (1.0f + y * y);
}

#pragma omp declare simd linear(peak : 1) inbranch
__attribute__((noinline)) float clip(float x, float *peak) {
    *peak = x;
    return 2.0f - 1.0f / x;
}

__attribute__((noinline)) void shape_all(int n, float gain, const float *window, const float *in,
                                         float *out) {
#pragma omp simd
    for (int i = 0; i < n; i++) // expect: vectorized
        out[i] = shape(in[i], window, i, gain);
}

__attribute__((noinline)) void clip_all(int n, const float *in, float *peak, float *out) {
#pragma omp simd
    for (int i = 0; i < n; i++) { // expect: vectorized
        float x = in[i];
        if (x > 1.0f)
            x = clip(x, peak + i);
        out[i] = x;
    }
}

UNOPTIMIZED
static float shape_ref(float x, const float *window, int at, float gain) {
    UNFUSED
    float y = x * gain * window[at];
    return y / (1.0f + y * y);
}

UNOPTIMIZED
static float clip_ref(float x, float *peak) {
    UNFUSED
    *peak = x;
    return 2.0f - 1.0f / x;
}

UNOPTIMIZED
static void shape_all_ref(int n, float gain, const float *window, const float *in, float *out) {
    UNFUSED
    for (int i = 0; i < n; i++)
        out[i] = shape_ref(in[i], window, i, gain);
}

UNOPTIMIZED
static void clip_all_ref(int n, const float *in, float *peak, float *out) {
    UNFUSED
    for (int i = 0; i < n; i++) {
        float x = in[i];
        if (x > 1.0f)
            x = clip_ref(x, peak + i);
        out[i] = x;
    }
}

UNOPTIMIZED
int main(void) {
    static float in[CAP], window[CAP], out[CAP], want[CAP], peak[CAP], peak_want[CAP];
    for (unsigned t = 0; t < sizeof trips / sizeof *trips; t++) {
        int n = trips[t];
        for (int i = 0; i < CAP; i++) {
            in[i] = below(300) / 100.0f;
            window[i] = below(100) / 99.0f;
            out[i] = want[i] = peak[i] = peak_want[i] = -1.0f;
        }
        shape_all(n, 1.5f + t, window, in, out);
        shape_all_ref(n, 1.5f + t, window, in, want);
        CHECK(out, want, CAP);
        clip_all(n, in, peak, out);
        clip_all_ref(n, in, peak_want, want);
        CHECK(out, want, CAP);
        CHECK(peak, peak_want, CAP);
    }
    return bad;
}
