/* Simd loops over awkward bodies: whole-struct assignment beside arithmetic, a switch with
   fall-through on a varying value, and a complex product with some infinite operands. */
// REQUIRES: avx2
// RUN: %python %S/../Inputs/check_loops.py %weftcc %s %t -O3 -march=x86-64-v3 -fno-math-errno
#include "../Inputs/self_check.h"
#include <complex.h>
#include <math.h>

typedef struct {
    float pos[3], vel[2];
} body_t;

__attribute__((noinline)) void advance(int n, float dt, body_t *now, body_t *before) {
#pragma omp simd
    for (int i = 0; i < n; i++) { // expect: vectorized
        before[i] = now[i];
        now[i].pos[0] += now[i].vel[0] * dt;
        now[i].pos[1] += now[i].vel[1] * dt;
        now[i].pos[2] = sqrtf(now[i].pos[0] * now[i].pos[0] + now[i].pos[1] * now[i].pos[1]);
    }
}

__attribute__((noinline)) void composite(int n, const int *mode, const float *top, float *pixel) {
#pragma omp simd
    for (int i = 0; i < n; i++) { // expect: vectorized
        float p = pixel[i];
        switch (mode[i]) {
        case 0:
            p *= top[i]; /* fall through */
        case 1:
            p += 0.25f;
            break;
        case 2:
            continue;
        case 5:
            p = top[i] - p;
            break;
        default:
            p = -p;
        }
        pixel[i] = p;
    }
}

__attribute__((noinline)) void modulate(int n, const float complex *a, const float complex *b,
                                        float complex *c) {
#pragma omp simd
    for (int i = 0; i < n; i++) // expect: vectorized
        c[i] = a[i] * b[i];
}

UNOPTIMIZED
static void advance_ref(int n, float dt, body_t *now, body_t *before) {
    UNFUSED
    for (int i = 0; i < n; i++) {
        before[i] = now[i];
        now[i].pos[0] += now[i].vel[0] * dt;
        now[i].pos[1] += now[i].vel[1] * dt;
        now[i].pos[2] = sqrtf(now[i].pos[0] * now[i].pos[0] + now[i].pos[1] * now[i].pos[1]);
    }
}

UNOPTIMIZED
static void composite_ref(int n, const int *mode, const float *top, float *pixel) {
    UNFUSED
    for (int i = 0; i < n; i++) {
        float p = pixel[i];
        switch (mode[i]) {
        case 0:
            p *= top[i]; /* fall through */
        case 1:
            p += 0.25f;
            break;
        case 2:
            continue;
        case 5:
            p = top[i] - p;
            break;
        default:
            p = -p;
        }
        pixel[i] = p;
    }
}

UNOPTIMIZED
static void modulate_ref(int n, const float complex *a, const float complex *b, float complex *c) {
    UNFUSED
    for (int i = 0; i < n; i++)
        c[i] = a[i] * b[i];
}

UNOPTIMIZED
int main(void) {
    static body_t now[CAP], now_want[CAP], before[CAP], before_want[CAP];
    static float top[CAP], pixel[CAP], pixel_want[CAP];
    static int mode[CAP];
    static union {
        float complex z[CAP];
        float part[2 * CAP];
    } a, b, c, c_want;
    for (unsigned t = 0; t < sizeof trips / sizeof *trips; t++) {
        int n = trips[t];
        for (int i = 0; i < CAP; i++) {
            now[i] = now_want[i] =
                (body_t){{i, 1.0f - i, 2.0f}, {below(90) / 7.0f, below(90) / 9.0f}};
            top[i] = below(100) / 99.0f;
            pixel[i] = pixel_want[i] = below(100) / 77.0f;
            mode[i] = below(7);
            int huge = i % 13 == 5;
            a.part[2 * i] = huge ? INFINITY : below(900) / 7.0f;
            a.part[2 * i + 1] = huge ? INFINITY : below(900) / 11.0f;
            b.part[2 * i] = 1.0f + below(900) / 13.0f;
            b.part[2 * i + 1] = huge ? 0.0f : below(900) / 17.0f;
        }
        advance(n, 0.125f, now, before);
        advance_ref(n, 0.125f, now_want, before_want);
        for (int i = 0; i < CAP && !bad; i++) {
            CHECK(now[i].pos, now_want[i].pos, 3);
            CHECK(before[i].pos, before_want[i].pos, 3);
            CHECK(before[i].vel, before_want[i].vel, 2);
        }
        composite(n, mode, top, pixel);
        composite_ref(n, mode, top, pixel_want);
        CHECK(pixel, pixel_want, CAP);
        modulate(n, a.z, b.z, c.z);
        modulate_ref(n, a.z, b.z, c_want.z);
        CHECK(c.part, c_want.part, 2 * CAP);
    }
    return bad;
}
