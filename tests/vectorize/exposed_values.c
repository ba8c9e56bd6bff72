// Loops that are rewritten so that what they carry shows, and their neighbours that must not be.
// DEFINE: %{check} = %python %root/tests/directive/Inputs/check_loops.py %weftcc %s %t -O2 \
// DEFINE:     -fverify-intermediate-code
// RUN: %if avx2 %{ %{check} -march=x86-64-v3 %}
// RUN: %{check}
#include "Inputs/kernels.h"

KERNEL(in_place, u16, u16, u16) {
    for (int i = 1; i < n; i++) // expect: vectorized
        out[i] += out[i - 1];
}

KERNEL(from_the_end, u8, u8, u8) {
    for (int i = n - 2; i >= 0; i--) // expect: vectorized
        out[i] = out[i + 1] ^ a[i];
}

__attribute__((noinline)) void undo_deltas(int n, const u8 *deltas, u8 *values) {
    for (int i = 1; i < n; i++) // expect: vectorized
        values[i] = values[i - 1] + deltas[i];
}

KERNEL(deltas_that_overlap, u8, u8, u8) {
    undo_deltas(n, a, out);
    undo_deltas(n, out, out + 2);
    undo_deltas(n, out + 1, out);
}

__attribute__((noinline)) void with_second_store(int n, u8 *values, u8 *other) {
    for (int i = 1; i < n; i++) {
        values[i] += values[i - 1];
        other[i] = (u8)i;
    }
}

KERNEL(stored_twice, u8, u8, u8) {
    with_second_store(n, out, out);
}

KERNEL(stored_sometimes, u8, u8, u8) {
    for (int i = 1; i < n; i++)
        if (a[i] & 1)
            out[i] += out[i - 1];
}

KERNEL(two_behind, u8, u8, u8) {
    for (int i = 2; i < n; i++)
        out[i] += out[i - 2];
}

KERNEL(by_index, float, float, int) {
    int best = 0;
    for (int i = 1; i < n; i++) // expect: vectorized
        if (a[i] > a[best])
            best = i;
    *out = best;
}

KERNEL(pivot, double, double, size_t) {
    size_t best = 0;
    for (size_t i = 1; i < (size_t)n; i++) // expect: vectorized
        if (fabs(a[i]) >= fabs(a[best]))
            best = i;
    *out = best;
}

KERNEL(other_array, int, int, int) {
    int best = 0;
    for (int i = 1; i < n; i++) // expect: scalar
        if (a[i] > b[best])
            best = i;
    *out = best;
}

KERNEL(other_element, int, int, int) {
    int best = 0;
    for (int i = 1; i < n; i++) // expect: scalar
        if (a[i] > a[best])
            best = i - 1;
    *out = best;
}

KERNEL(key_is_overwritten, int, int, int) {
    int best = 0;
    for (int i = 1; i < n; i++) { // expect: scalar
        if (out[i] > out[best])
            best = i;
        out[i - 1] = 0;
    }
    out[n] = best;
}

// A NaN that comes first stays.
KERNEL(none_yet, float, float, int) {
    float m = 0;
    int at = -1;
    for (int i = 0; i < n; i++) // expect: vectorized
        if (b[i] >= 0 && (at < 0 || a[i] < m))
            m = a[i], at = i;
    *out = at;
}

KERNEL(none_again, float, float, int) {
    float m = 0;
    int at = -1;
    for (int i = 0; i < n; i++) // expect: scalar
        if (at < 0 || a[i] < m)
            m = a[i], at = i % 7 - 1;
    *out = at;
}

KERNEL(either_end, float, float, float) {
    float low = a[0], high = b[0];
    int at = 0;
    for (int i = 0; i < n; i++) // expect: vectorized
        if (a[i] < low)
            low = a[i];
        else if (a[i] > high)
            high = a[i], at = i;
    out[0] = low;
    out[1] = high;
    out[2] = (float)at;
}

KERNEL(either_integer, i32, i32, i32) {
    i32 low = a[0], high = b[0];
    for (int i = 0; i < n; i++) // expect: vectorized
        if (a[i] > high)
            high = a[i];
        else if (a[i] < low)
            low = a[i];
    out[0] = low;
    out[1] = high;
}

__attribute__((noinline)) void track(int n, const float *x, int step, float *peak, float *where) {
    float m = *peak;
    for (int i = 0; i < n; i++) // expect: vectorized
        if (x[i] > m)
            *peak = m = x[i], where[step] = (float)i;
}

KERNEL(kept_in_memory, float, float, float) {
    track(n, a, 1, out, out);
    track(n, out, 1, out + n - 1, out + n);
    track(n, out, 0, out + n, out + n / 2);
}

KERNEL(by_library, float, float, float) {
    float m = 1;
    for (int i = 0; i < n; i++)
        m = fminf(fminf(m, a[i]), b[i]);
    *out = m;
}

KERNEL(two_arrays, i32, i32, i32) {
    i32 low = 0, high = 0;
    for (int i = 0; i < n; i++)
        if (a[i] < low)
            low = a[i];
        else if (b[i] > high)
            high = b[i];
    out[0] = low;
    out[1] = high;
}

__attribute__((noinline)) void amplify(int n, const i16 *in, int gain, i16 *out) {
    for (int i = 0; i < n; i++) // expect: vectorized
        out[i] = CLAMP((in[i] * gain + 16384) >> 15, -32768, 32767);
}

KERNEL(gains, i16, i16, i16) {
    amplify(n, a, b[0], out);
    amplify(n, out, 32768, out);
    amplify(n, out, -32769, out);
}

__attribute__((noinline)) u32 dot(int n, const u8 *x, const i8 *w, int zero) {
    u32 s = 0;
    for (int i = 0; i < n; i++)
        s += (x[i] - zero) * w[i];
    return s;
}

KERNEL(zero_points, u8, i8, u32) {
    static const int zeros[] = {0, 128, 16383, -16384, 16384, -32700, 70000};
    for (int i = 0; i < 7; i++)
        out[i] = dot(n, a, b, zeros[i]);
}

KERNEL(key_of_a_key, i32, i32, i32) {
    int best = 0;
    for (int i = 1; i < n; i++) {
        int old = a[best], new = a[i], differs = old != new;
        int is_better = (old ^ old >> 3) < (new ^ new >> 3);
        best = differs & is_better ? i : best;
    }
    out[0] = best;
}
