// What idle lanes compute leaves its mark in the exception flags. That shows, with no clock, whether
// they reach the subnormal numbers and whether the vector loop has given up.
// RUN: %compare -DRESULTS -fno-math-errno -fopenmp-simd > /dev/null
// DEFINE: %{check} = %weftcc -O2 -fopenmp-simd -fno-math-errno %s -lm -o %t
// RUN: %{check} -fweft-lanes=8 && %t | FileCheck %s --check-prefix=CALM
// RUN: %if avx2 %{ %{check} -mavx2 -fno-weft-compact && %t | FileCheck %s --check-prefixes=CALM,IDLE %}
#include "../vectorize/Inputs/fenced.h"

#include <fenv.h>
#include <math.h>

enum { N = 8192, ROW = 64 };

KERNEL decay(int n, const float *restrict rate, float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float v = 1, steps = 0;
        for (; v > 1e-3f; v *= rate[i])
            steps++;
        out[i] = steps + v;
    }
}

KERNEL powers(int n, int m, const float *restrict rate, float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float v = 1;
        if (rate[i] > 0.6f)
            for (int k = 0; k < m; k++)
                v *= rate[i];
        out[i] = v;
    }
}

// A lane that is off takes the root of a negative number.
KERNEL chosen_rows(int n, int m, const float *restrict level, const float *restrict a,
                   float *restrict out, long *total) {
    long chosen = 0;
#pragma omp simd reduction(+ : chosen)
    for (int i = 0; i < n; i++) {
        float own = level[i];
        if (own <= 0)
            continue;
        float sum = 0;
        for (int k = 0; k < m; k++)
            sum += a[(long)i * m + k] * 3;
        out[i] = sum + sqrtf(own);
        chosen++;
    }
    *total += chosen;
}

KERNEL all_planes(int planes, int n, int m, const float *restrict level, const float *restrict a,
                  float *restrict out) {
    for (int plane = 0; plane < planes; plane++) {
#pragma omp simd
        for (int i = 0; i < n; i++) {
            float own = level[plane * n + i], sum = 0;
            for (int k = 0; k < (own > 0 ? m : 1); k++)
                sum += a[(long)i * m + k];
            out[plane * n + i] = sum;
        }
    }
}

static float level[N], rows[N * ROW], out[N];

static void show(const char *name, int flag) {
#ifdef RESULTS
    print_digest(name, out, sizeof out);
#else
    printf("%s: %s\n", name, fetestexcept(flag) ? "raised" : "clear");
#endif
    feclearexcept(FE_ALL_EXCEPT);
}

static void try_rows(const char *name, int n, int one_in) {
    long total = 0;
    for (int i = 0; i < n; i++)
        level[i] = (one_in > 0 ? i % one_in == 0 : i % -one_in != 0) ? 1 : i >= n / 2 ? -1 : 0;
    chosen_rows(n, ROW, level, rows, out, &total);
    out[0] = (float)total;
    show(name, FE_INVALID);
}

int main(void) {
    for (int i = 0; i < N; i++)
        level[i] = (float)(rand() % 99 + 1) / 100;
    for (int i = 0; i < N * ROW; i++)
        rows[i] = (float)(i % 11);
    feclearexcept(FE_ALL_EXCEPT);
    // CALM: decay: clear
    decay(N, level, out);
    show("decay", FE_UNDERFLOW);
    // CALM: powers: clear
    powers(N, 100, level, out);
    show("powers", FE_UNDERFLOW);
    // IDLE: busy: raised
    try_rows("busy", N, -32);
    // IDLE: few: clear
    try_rows("few", 2, 2);
    // IDLE: rare: clear
    try_rows("rare", N, 32);
    for (int n = 1; n < 200; n += 1 + n / 3) {
        all_planes(N / n, n, ROW, level, rows, out);
        show("planes", FE_INVALID);
    }
}
