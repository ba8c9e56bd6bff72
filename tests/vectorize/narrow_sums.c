// Sums of bytes and shorts and of their products, on runs long enough to overflow any narrow lane.
// DEFINE: %{check} = %python %root/tests/directive/Inputs/check_loops.py %weftcc %s %t -O2 \
// DEFINE:     -fverify-intermediate-code
// RUN: %if avx2 %{ %{check} -march=x86-64-v3 %}
// RUN: %{check} -fweft-lanes=4
// RUN: %if avx2 %{ %{check} -march=x86-64-v3 -fweft-lanes=64 %}
// RUN: %if aarch64 %{ %{check} --target=aarch64-linux-gnu -fuse-ld=lld -static \
// RUN:     -fweft-lanes=32 %}
// RUN: %if aarch64 %{ %{check} --target=aarch64-linux-gnu -fuse-ld=lld -static \
// RUN:     -fweft-lanes=32 -march=armv8.6-a %}
// RUN: %if avx2 %{ clang -O0 %s -o %t && %t > %t.want %}
// RUN: %if avx2 %{ %python %root/tools/wide_on_avx2.py %weftcc -O2 %s -o %t && %t | diff - %t.want %}
// RUN: %weftcc --target=x86_64-linux-gnu -O2 -march=sapphirerapids -S %s -o - | FileCheck %s
#define LONGEST 70001
#include "Inputs/kernels.h"

KERNEL(count, u8, u8, u64) {
    u64 s = 3;
    for (int i = 0; i < n; i++) // expect: vectorized
        s += a[i] == 10;
    *out = s;
}

KERNEL(balance, u8, u8, i64) {
    i64 s = 0;
    for (int i = 0; i < n; i++) { // expect: vectorized
        if (a[i] == 10)
            s--;
        else if (a[i] == 255)
            s += 2;
    }
    *out = s;
}

KERNEL(count_shorts, i16, i16, u64) {
    u64 s = 0;
    for (int i = 0; i < n; i++) // expect: vectorized
        s += a[i] >= b[i];
    *out = s;
}

KERNEL(bytes, u8, i8, i64) {
    i64 s = 0, t = 0;
    for (int i = 0; i < n; i++) // expect: vectorized
        s += a[i], t -= b[i];
    out[0] = s;
    out[1] = t;
}

KERNEL(shorts, u16, i16, i64) {
    i64 s = 0, t = 0;
    for (int i = 0; i < n; i++) // expect: vectorized
        s += a[i], t += b[i];
    out[0] = s;
    out[1] = t;
}

KERNEL(words, i32, u32, i64) {
    i64 s = 0, t = 0;
    for (int i = 0; i < n; i++)
        s += a[i], t += b[i];
    out[0] = s;
    out[1] = t;
}

KERNEL(wraps_before_widening, u8, u8, u64) {
    u64 s = 0;
    for (int i = 0; i < n; i++) // expect: vectorized
        s += (u8)(a[i] + b[i]);
    *out = s;
}

KERNEL(distances, u8, u8, u64) {
    u64 s = 0;
    for (int i = 0; i < n; i++) // expect: vectorized
        s += a[i] > b[i] ? a[i] - b[i] : b[i] - a[i];
    *out = s;
}

KERNEL(squared_distances, u8, u8, u64) {
    u64 s = 0;
    for (int i = 0; i < n; i++) // expect: vectorized
        s += (a[i] - (b[i] >> 1)) * (a[i] - (b[i] >> 1));
    *out = s;
}

// CHECK-LABEL: {{^}}mixed_bytes:
// CHECK: vpdpbusd
KERNEL(mixed_bytes, i8, u8, i32) {
    u32 s = 0;
    for (int i = 0; i < n; i++) // expect: vectorized
        s += a[i] * b[i];
    *out = s;
}

KERNEL(extreme_mixed_bytes, i8, u8, i64) {
    i64 s = 0;
    for (int i = 0; i < n; i++) // expect: vectorized
        s += a[i] * (u8) ~(b[i] << 1);
    *out = s;
}

KERNEL(signed_bytes, i8, i8, i64) {
    i64 s = 0;
    for (int i = 0; i < n; i++) // expect: vectorized
        s += a[i] * b[i];
    *out = s;
}

KERNEL(unsigned_bytes, u8, u8, u64) {
    u64 s = 0;
    for (int i = 0; i < n; i++) // expect: vectorized
        s += a[i] * b[i];
    *out = s;
}

KERNEL(nibbles, u8, i8, i32) {
    i32 s = 0;
    for (int i = 0; i < n; i++) // expect: vectorized
        s += (a[i] & 15) * b[i] - (a[i] >> 4) * b[i];
    *out = s;
}

KERNEL(zero_points, u8, u8, u32) {
    u32 s = 0;
    int z = b[0];
    for (int i = 0; i < n; i++) // expect: vectorized
        s += (a[i] - z) * (b[i] - 128);
    *out = s;
}

// Two products of -32768 with itself add up to 2^31.
KERNEL(dot_of_shorts, i16, i16, i64) {
    i64 s = 0;
    for (int i = 0; i < n; i++) // expect: vectorized
        s += a[i] * b[i];
    *out = s;
}

KERNEL(energy, i16, i16, i64) {
    i64 s = 0;
    for (int i = 0; i < n; i++) // expect: vectorized
        s += a[i] * a[i];
    *out = s;
}

KERNEL(unsigned_shorts, u16, u16, u64) {
    u64 s = 0;
    for (int i = 0; i < n; i++)
        s += (u32)a[i] * b[i];
    *out = s;
}

KERNEL(under_a_condition, i16, i16, i64) {
    i64 s = 0;
    for (int i = 0; i < n; i++)
        if (a[i] != 10)
            s += a[i] * b[i];
    *out = s;
}

KERNEL(masked_tail, i8, i8, i32) {
    i32 s = 0;
#pragma omp simd reduction(+ : s)
    for (int i = 0; i < n; i++) // expect: vectorized
        s += a[i] * b[i];
    *out = s;
}

// Dates in bytes and shorts run out too.
KERNEL(last_byte, u8, u8, i64) {
    const u8 *at = a;
    for (int i = 0; i < n; i++) // expect: vectorized
        if (a[i] > b[i])
            at = a + i;
    *out = at - a;
}

KERNEL(least_byte, u8, u8, int) {
    u8 m = 255;
    int at = -1;
    for (int i = 0; i < n; i++) // expect: vectorized
        if (a[i] <= m)
            m = a[i], at = i;
    *out = at;
}

KERNEL(greatest_short, i16, i16, int) {
    i16 m = -32768;
    int at = -1;
    for (int i = 0; i < n; i++) // expect: vectorized
        if (a[i] > m)
            m = a[i], at = i;
    *out = at;
}
