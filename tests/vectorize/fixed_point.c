// Rounded and saturated products of shorts. The square of -32768 is the one that does not fit.
// DEFINE: %{check} = %python %root/tests/directive/Inputs/check_loops.py %weftcc %s %t -O2 \
// DEFINE:     -fverify-intermediate-code
// RUN: %if avx2 %{ %{check} -march=x86-64-v3 %}
// RUN: %{check} -fweft-lanes=4
// RUN: %if aarch64 %{ %{check} --target=aarch64-linux-gnu -fuse-ld=lld -static \
// RUN:     -fweft-lanes=16 %}
// RUN: %weftcc --target=x86_64-linux-gnu -O2 -mavx2 -S %s -o - | FileCheck %s
#include "Inputs/kernels.h"

#define SATURATE(x) CLAMP(x, -32768, 32767)

// CHECK-LABEL: {{^}}wraps:
// CHECK: vpmulhrsw
KERNEL(wraps, i16, i16, i16) {
    for (int i = 0; i < n; i++) // expect: vectorized
        out[i] = (a[i] * b[i] + 0x4000) >> 15;
}

KERNEL(saturates, i16, i16, i16) {
    for (int i = 0; i < n; i++) // expect: vectorized
        out[i] = SATURATE((a[i] * b[i] + 0x4000) >> 15);
}

// CHECK-LABEL: {{^}}wraps_then_mixes:
// CHECK: vpmulhrsw
// CHECK: vpaddsw
KERNEL(wraps_then_mixes, i16, i16, i16) {
    i16 gain = b[0];
    for (int i = 0; i < n; i++) { // expect: vectorized
        i16 wet = (b[i] * gain + 0x4000) >> 15;
        out[i] = SATURATE(a[i] + wet);
    }
}

KERNEL(mixes, i16, i16, i16) {
    for (int i = 0; i < n; i++) // expect: vectorized
        out[i] = SATURATE(out[i] + ((a[i] * b[i] + 0x4000) >> 15));
}

KERNEL(cancels, i16, i16, i16) {
    for (int i = 0; i < n; i++) // expect: vectorized
        out[i] = SATURATE(out[i] - ((a[i] * b[i] + 0x4000) >> 15));
}

KERNEL(widens, i16, i16, i32) {
    for (int i = 0; i < n; i++)
        out[i] = (a[i] * b[i] + 0x4000) >> 15;
}

KERNEL(small_gain, i16, i8, i16) {
    i8 gain = b[0];
    for (int i = 0; i < n; i++) // expect: vectorized
        out[i] = SATURATE((a[i] * gain + 64) >> 7);
}

KERNEL(summed, i16, i16, i32) {
    i32 s = 0;
    for (int i = 0; i < n; i++) // expect: vectorized
        s += (a[i] * b[i] + 0x4000) >> 15;
    *out = s;
}

KERNEL(truncates, i16, i16, i16) {
    for (int i = 0; i < n; i++) // expect: vectorized
        out[i] = a[i] * b[i] >> 13;
}

KERNEL(truncates_and_saturates, i16, i16, i16) {
    for (int i = 0; i < n; i++) // expect: vectorized
        out[i] = SATURATE(a[i] * b[i] >> 15);
}

KERNEL(rounds_otherwise, i16, i16, i16) {
    for (int i = 0; i < n; i++)
        out[i] = (a[i] * b[i] + 0x3fff) >> 15;
}

// CHECK-LABEL: {{^}}amplifies:
// CHECK: vpmaddwd
// CHECK: vpackssdw
KERNEL(amplifies, i16, i16, i16) {
    i16 gain = b[0];
    for (int i = 0; i < n; i++) // expect: vectorized
        out[i] = SATURATE((a[i] * gain + 2048) >> 12);
}

KERNEL(adds_amplified, i16, i16, i16) {
    for (int i = 0; i < n; i++)
        out[i] = SATURATE(out[i] + (a[i] * b[i] >> 12));
}

KERNEL(fades, i16, i16, i16) {
    i16 g = b[0] & 0x7fff, h = 32767 - g;
    for (int i = 0; i < n; i++) // expect: vectorized
        out[i] = SATURATE((a[i] * g + b[i] * h + 16384) >> 15);
}

KERNEL(sum_needs_33_bits, i16, i16, i16) {
    for (int i = 0; i < n; i++)
        out[i] = SATURATE(((i64)a[i] * a[i] + b[i] * b[i]) >> 15);
}

KERNEL(one_sided, i16, i16, i16) {
    for (int i = 0; i < n; i++)
        out[i] = MIN(a[i] * b[i] >> 12, 32767);
}

KERNEL(wraps_before_addend, i16, i16, i16) {
    for (int i = 0; i < n; i++)
        out[i] = SATURATE((out[i] & 8191) - 32768 + ((i32)(a[i] * b[i] + 0x50000000U) >> 14));
}
