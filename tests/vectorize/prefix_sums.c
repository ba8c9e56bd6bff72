// Scans with no pragma, and sums that stop at a limit.
// DEFINE: %{check} = %python %root/tests/directive/Inputs/check_loops.py %weftcc %s %t -O2 \
// DEFINE:     -fverify-intermediate-code
// RUN: %if avx2 %{ %{check} -march=x86-64-v3 %}
// RUN: %{check} -fweft-lanes=4
// RUN: %if aarch64 %{ %{check} --target=aarch64-linux-gnu -fuse-ld=lld -static \
// RUN:     -fweft-lanes=32 %}
#include "Inputs/kernels.h"

KERNEL(inclusive, u32, u32, u32) {
    u32 s = 5;
    for (int i = 0; i < n; i++) // expect: vectorized
        out[i] = s += a[i];
}

KERNEL(exclusive, u32, u32, u32) {
    u32 s = 0;
    for (int i = 0; i < n; i++) { // expect: vectorized
        out[i] = s;
        s += a[i];
    }
    out[n] = s;
}

__attribute__((noinline)) void offsets(int n, const u32 *sizes, u32 *starts) {
    u32 s = 1;
    for (int i = 0; i < n; i++) { // expect: vectorized
        starts[i] = s;
        s += sizes[i];
    }
}

// The load may not pass the store if they meet.
KERNEL(exclusive_overlapping, u32, u32, u32) {
    offsets(n, out, out);
    offsets(n, out + 1, out);
    offsets(n, out, out + 3);
}

KERNEL(deltas, u8, u8, u8) {
    u8 s = 0;
    for (int i = 0; i < n; i++) // expect: vectorized
        out[i] = s += a[i];
}

KERNEL(low_bits, u16, u16, u32) {
    u32 s = 0;
    for (int i = 0; i < n; i++) // expect: vectorized
        out[i] = s = (s + a[i]) & 1023;
}

KERNEL(window, u16, u16, u32) {
    u32 s = 0;
    for (int i = 0; i < n; i++) { // expect: vectorized
        s += a[i];
        s -= b[i];
        out[i] = s;
    }
}

KERNEL(short_total, i16, i16, i32) {
    i16 s = 0;
    int last = 0;
    for (int i = 0; i < n; i++) {
        last = s + a[i] - 3;
        s = (i16)last;
        out[i] = last;
    }
    out[n] = last;
}

KERNEL(byte_total, u8, u8, u8) {
    u8 s = 0;
    for (int i = 0; i < n; i++) { // expect: vectorized
        s += a[i];
        s -= b[i];
        out[i] = s;
    }
}

KERNEL(gray, u32, u32, u32) {
    u32 s = 0;
    for (int i = 0; i < n; i++) { // expect: vectorized
        out[i] = s;
        s ^= a[i] * 3;
    }
}

KERNEL(running_maximum, i16, u8, i16) {
    i16 s = -5;
    for (int i = 0; i < n; i++) { // expect: vectorized
        if (b[i] & 1)
            s = MAX(s, a[i]);
        out[i] = s;
    }
}

KERNEL(from_the_end, u16, u16, u16) {
    u16 s = 65000;
    for (int i = n - 1; i >= 0; i--) { // expect: vectorized
        out[i] = s;
        s = MIN(s, a[i]);
    }
}

KERNEL(wide_totals, u32, u32, u64) {
    u64 s = 0;
    for (int i = 0; i < n; i++)
        out[i] = s += a[i];
}

KERNEL(depth, u8, u8, i16) {
    i16 s = 0;
    for (int i = 0; i < n; i++) { // expect: vectorized
        if (a[i] == 1)
            s++;
        else if (a[i] == 2)
            s--;
        out[i] = s;
    }
}

KERNEL(sum_of_sums, u8, u8, u32) {
    u32 s = 1, t = 0;
    for (int i = 0; i < n; i++) { // expect: vectorized
        s += a[i];
        t += s;
    }
    out[0] = s;
    out[1] = t;
}

KERNEL(sticks_at_the_top, u32, u32, u32) {
    u32 s = b[0];
    for (int i = 0; i < n; i++) // expect: vectorized
        s = s + a[i] < s ? UINT32_MAX : s + a[i];
    *out = s;
}

KERNEL(sticks_in_a_short, u8, u8, u16) {
    u16 s = 0;
    for (int i = 0; i < n; i++) // expect: vectorized
        s = MIN(s + a[i], 65535);
    *out = s;
}

KERNEL(may_start_past_limit, u8, i16, int) {
    int s = b[0];
    for (int i = 0; i < n; i++) // expect: vectorized
        s = MIN(s + a[i], 3000);
    *out = s;
}

KERNEL(may_skip_the_limit, u8, i16, int) {
    int s = b[0];
    for (int i = 0; i < n; i++)
        if (a[i] == 10)
            s = MIN(s + a[i], 3000);
    *out = s;
}

KERNEL(drains, u16, u32, u32) {
    u32 s = b[0];
    for (int i = 0; i < n; i++) // expect: vectorized
        s = s > a[i] ? s - a[i] : 0;
    *out = s;
}

KERNEL(counts_to_a_limit, u8, i8, int) {
    int s = b[0];
    for (int i = 0; i < n; i++) // expect: vectorized
        if ((a[i] > 1) & (s < 100))
            s++;
    *out = s;
}

KERNEL(energy, i16, i32, i32) {
    i32 s = b[0];
    for (int i = 0; i < n; i++) { // expect: vectorized
        i64 t = (i64)s + a[i] * a[i];
        s = (i32)CLAMP(t, INT_MIN, INT_MAX);
    }
    *out = s;
}

KERNEL(limited_and_shown, u8, u8, u16) {
    int s = 0;
    for (int i = 0; i < n; i++) // expect: vectorized
        out[i] = s = MIN(s + a[i], 9000);
}

KERNEL(tests_for_room, u32, u32, u32) {
    u32 s = 0, limit = b[0];
    for (int i = 0; i < n; i++) // expect: vectorized
        s = a[i] > limit - s ? limit : s + a[i];
    *out = s;
}

KERNEL(may_have_no_room, u32, u32, u32) {
    u32 s = a[0], limit = b[0];
    for (int i = 0; i < n; i++) // expect: scalar
        s = a[i] > limit - s ? limit : s + a[i];
    *out = s;
}

KERNEL(signed_room, u16, u16, int) {
    int s = INT_MAX - 900000;
    for (int i = 0; i < n; i++)
        s = s > INT_MAX - a[i] ? INT_MAX : s + a[i];
    *out = s;
}

KERNEL(takes_what_fits, u32, u32, u32) {
    u32 s = 0, limit = b[0];
    for (int i = 0; i < n; i++) // expect: vectorized
        s += MIN(a[i], limit - s);
    *out = s;
}

KERNEL(level, i8, i16, int) {
    int s = b[0];
    for (int i = 0; i < n; i++) // expect: vectorized
        s = CLAMP(s - a[i], -100, 1000);
    *out = s;
}

KERNEL(accumulator, i32, i32, i32) {
    i32 s = b[0];
    for (int i = 0; i < n; i++)
        s = (i32)CLAMP((i64)s + a[i], INT_MIN, INT_MAX);
    *out = s;
}

KERNEL(goes_both_ways, i8, i8, int) {
    int s = 0;
    for (int i = 0; i < n; i++)
        s = MIN(s + a[i], 300);
    *out = s;
}

KERNEL(wraps_under_limit, u32, u32, u32) {
    u32 s = 0;
    for (int i = 0; i < n; i++) // expect: scalar
        s = MIN(s + a[i], 4000000000u);
    *out = s;
}

KERNEL(limited_at_times, u8, u8, i32) {
    int total = 0;
    for (int i = 0; i < n; i++) {
        total += a[i];
        if (b[i] == 2 && total > 100)
            total = 100;
    }
    out[0] = total;
}

KERNEL(counts_past_its_limit, u8, u8, i32) {
    int count = 0;
    for (int i = 0; i < n; i++) {
        int more = count + 1, limited = (count < 20) & (a[i] > 3) ? more : count;
        count = b[i] > 50 ? limited : more;
    }
    out[0] = count;
}

KERNEL(wraps_past_its_limit, u8, u8, u16) {
    u16 total = 0;
    for (int i = 0; i < n; i++) {
        total += a[i] | 16;
        total = MIN(total, 65530);
    }
    out[0] = total;
}

KERNEL(wraps_at_once, u8, u8, u32) {
    u32 total = UINT32_MAX;
    for (int i = 0; i < n; i++) {
        total += a[i] | 1U;
        total = MIN(total, 1000000);
    }
    out[0] = total;
}

KERNEL(no_peak_yet, i32, i32, float) {
    float peak = NAN;
    for (int i = 0; i < n; i++) {
        float size = fabsf((float)a[i]);
        if (b[i] > 50)
            peak = fmaxf(peak, size);
        out[i] = peak;
    }
}
