// A short recurrence runs lane after lane, and what it feeds in vectors.
// DEFINE: %{check} = %python %root/tests/directive/Inputs/check_loops.py %weftcc %s %t -O2 \
// DEFINE:     -fverify-intermediate-code
// RUN: %{check}
// RUN: %if avx2 %{ %{check} -march=x86-64-v3 -fweft-lanes=12 %}
#include "Inputs/kernels.h"

static inline float settle(float x, int rounds) {
    for (int round = 0; round < rounds; round++)
        x = 0.25f * x * x + 0.5f;
    return x;
}

KERNEL(ramp, i16, i16, float) {
    float x = -1, step = b[0] % 100 * 1e-5f;
    for (int i = 0, rounds = b[0] & 7; i < n; i++, x += step) // expect: vectorized
        out[i] = settle(x, rounds);
    out[n] = x;
}

KERNEL(random_numbers, i16, i16, float) {
    u32 seed = (u32)b[0];
    for (int i = 0, rounds = b[0] & 7; i < n; i++) { // expect: vectorized
        seed = (seed * 75 + 74) % 65537;
        out[i] = settle((float)(int)seed * 1e-5f, rounds);
    }
    out[n] = (float)seed;
}

KERNEL(rows_and_columns, i16, i16, float) {
    int x = 0, y = 0, width = (b[0] & 7) + 1;
    for (int i = 0, rounds = b[0] & 7; i < n; i++) { // expect: vectorized
        out[i] = settle((float)(x - y) * 1e-3f, rounds);
        if (++x == width)
            x = 0, y++;
    }
}

// The recurrence reads what the rest of the iteration may just have written.
__attribute__((noinline)) void follow(int n, int rounds, const float *in, float *out) {
    float level = 0;
    for (int i = 0; i < n; i++) { // expect: vectorized
        out[i] = settle(level, rounds);
        level = 0.5f * level + 0.25f * in[i];
    }
}

KERNEL(envelope, i16, i16, float) {
    for (int i = 0; i <= n; i++)
        out[i] = (float)(a[i % n] % 4);
    follow(n / 2, 3, out + n / 2, out);
    follow(n, 2, out, out);
    follow(n, 2, out, out + 1);
    follow(n, 2, out + 1, out);
}

KERNEL(through_the_work, i16, i16, float) {
    float x = 0;
    for (int i = 0, rounds = b[0] & 7; i < n; i++) // expect: scalar
        out[i] = x = 0.5f * settle(x, rounds);
}
