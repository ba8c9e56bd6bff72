// Minima, maxima and their positions keep every bit: the first among equals, zeros and NaNs.
// DEFINE: %{check} = %python %root/tests/directive/Inputs/check_loops.py %weftcc %s %t -O2 \
// DEFINE:     -fverify-intermediate-code
// RUN: %if avx2 %{ %{check} -march=x86-64-v3 %}
// RUN: %{check} -fweft-lanes=4
// RUN: %if aarch64 %{ %{check} --target=aarch64-linux-gnu -fuse-ld=lld -static \
// RUN:     -fweft-lanes=12 %}
#include "Inputs/kernels.h"

KERNEL(greatest, float, float, float) {
    float m = a[0];
    for (int i = 0; i < n; i++) // expect: vectorized
        if (a[i] > m)
            m = a[i];
    *out = m;
}

// Here a NaN replaces the best, and the next element replaces that.
KERNEL(by_macro, float, float, float) {
    float m = -FLT_MAX;
    for (int i = 0; i < n; i++) // expect: vectorized
        m = MAX(m, a[i]);
    *out = m;
}

KERNEL(restart_keeps_first, double, double, double) {
    double m = 1;
    for (int i = 0; i < n; i++) // expect: vectorized
        m = m <= a[i] ? m : a[i];
    *out = m;
}

KERNEL(least_of_three, double, double, double) {
    double m = 1e30;
    for (int i = 0; i < n; i++) { // expect: vectorized
        m = MIN(m, a[i]);
        m = MIN(m, b[i]);
    }
    *out = m;
}

KERNEL(restart_under_condition, float, float, float) {
    float m = 0;
    for (int i = 0; i < n; i++) // expect: vectorized
        if (b[i] >= 0)
            m = MAX(m, a[i]);
    *out = m;
}

KERNEL(change_in_place, float, float, float) {
    float m = -0.0f;
    for (int i = 0; i < n; i++) { // expect: vectorized
        m = MAX(m, fabsf(out[i]));
        out[i] = a[i];
    }
    out[n] = m;
}

// Fortran's rule: any number beats a NaN.
KERNEL(nans_lose, float, float, float) {
    float m = a[0];
    for (int i = 0; i < n; i++) // expect: vectorized
        if (a[i] > m || (m != m && a[i] == a[i]))
            m = a[i];
    *out = m;
}

KERNEL(where_nans_lose, double, double, int) {
    double m = a[0];
    int at = -1;
    for (int i = 0; i < n; i++) // expect: vectorized
        if (a[i] < m || (m != m && a[i] == a[i]))
            m = a[i], at = i;
    *out = at;
}

KERNEL(first_under_mask, float, float, int) {
    float m = 0;
    _Bool is_first = 1;
    int at = -1;
    for (int i = 0; i < n; i++) // expect: vectorized
        if (b[i] >= 0) {
            float x = a[i];
            if (is_first || x > m || (m != m && x == x))
                m = x, at = i;
            is_first = 0;
        }
    *out = at;
}

KERNEL(of_shorts, i16, u8, int) {
    int peak = b[0] * 200, low = -b[0];
    for (int i = 0; i < n; i++) // expect: vectorized
        peak = MAX(peak, abs(a[i])), low = MIN(low, b[i]);
    out[0] = peak;
    out[1] = low;
}

KERNEL(both_ends, double, double, double) {
    double low = a[0], high = a[0];
    for (int i = 0; i < n; i++) { // expect: vectorized
        if (a[i] < low)
            low = a[i];
        if (a[i] >= high)
            high = a[i];
    }
    out[0] = low;
    out[1] = high;
}

KERNEL(two_candidates, float, float, float) {
    float m = 1e30f;
    int at = 0;
    for (int i = 0; i < n; i++) { // expect: vectorized
        if (a[i] < m)
            m = a[i], at = 2 * i;
        if (b[i] < m)
            m = b[i], at = 2 * i + 1;
    }
    out[0] = m;
    out[1] = (float)at;
}

KERNEL(nearest_unvisited, int, u8, int) {
    int m = INT_MAX, at = -1;
    for (int i = 0; i < n; i++) // expect: vectorized
        if ((b[i] == 0) & (a[i] < m))
            m = a[i], at = i;
    *out = at;
}

KERNEL(none_yet, i16, u8, int) {
    int m = 0, at = -1;
    for (int i = 0; i < n; i++) // expect: vectorized
        if (b[i] & 1 & (at < 0 | a[i] < m))
            m = a[i], at = i;
    out[0] = at;
    out[1] = m;
}

KERNEL(loads_on_winning, float, float, float) {
    float m = 0, kept = 7;
    for (int i = 0; i < n; i++) // expect: vectorized
        if (a[i] > m)
            m = a[i], kept = b[i];
    *out = kept;
}

KERNEL(last_match, int, int, int) {
    int at = -1;
    for (int i = 0; i < n; i++)
        if (a[i] & 2)
            at = i;
    *out = at;
}

KERNEL(last_overwritten, int, int, int) {
    int kept = -1;
    for (int i = 0; i < n; i++) { // expect: vectorized
        int old = out[i];
        out[i] = 1;
        if (a[i] & 2)
            kept = old;
    }
    out[n] = kept;
}

KERNEL(first_and_last, u16, u16, int) {
    int first = -1, last = -1;
    for (int i = 0; i < n; i++) // expect: vectorized
        if (a[i] == 10) {
            if (first < 0)
                first = i;
            last = i;
        }
    out[0] = first;
    out[1] = last;
}

KERNEL(masked_tail, float, float, float) {
    float m = 0;
    int at = 0;
#pragma omp simd
    for (int i = 0; i < n; i++) { // expect: vectorized
        m = MIN(m, a[i]);
        if (b[i] > 0)
            at = i;
    }
    out[0] = m;
    out[1] = (float)at;
}

KERNEL(around_a_loop, u8, u8, int) {
    u32 m = 0;
    int at = 0;
    for (int i = 0; i < n; i++) {
        u32 h = a[i];
        for (int k = 0; k < b[i] % 8; k++)
            h = h * 31 % 251;
        if (h >= m)
            m = h, at = i;
    }
    *out = at;
}

// None of these is a ranking.
KERNEL(by_a_margin, i16, i16, int) {
    int m = 0;
    for (int i = 0; i < n; i++) // expect: scalar
        if (a[i] > m + 1)
            m = a[i];
    *out = m;
}

KERNEL(keeps_another, float, float, float) {
    float m = 0;
    for (int i = 0; i < n; i++) // expect: scalar
        if (a[i] > m)
            m = b[i];
    *out = m;
}

KERNEL(both_ways, float, float, float) {
    float m = 0;
    for (int i = 0; i < n; i++) { // expect: scalar
        if (a[i] > m)
            m = a[i];
        if (b[i] < m)
            m = b[i];
    }
    *out = m;
}

KERNEL(mixed_ties, float, float, int) {
    float m = 0;
    int at = 0;
    for (int i = 0; i < n; i++) { // expect: scalar
        if (a[i] > m)
            m = a[i], at = i;
        if (b[i] >= m)
            m = b[i], at = -i;
    }
    *out = at;
}

KERNEL(one_before_last, int, int, int) {
    int m = 0, before = 0;
    for (int i = 0; i < n; i++)
        if (a[i] > m)
            before = m, m = a[i];
    *out = before;
}

KERNEL(flag_may_return, int, int, int) {
    int m = 0, id = -1;
    for (int i = 0; i < n; i++) { // expect: scalar
        int v = a[i], own = b[i];
        if (id < 0 | v < m)
            m = v, id = own;
    }
    *out = m;
}
