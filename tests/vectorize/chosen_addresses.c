// A load whose address a condition picks becomes a masked load from each, and reads no other.
// RUN: clang -O0 -ffp-contract=off %s -o %t.plain && %t.plain > %t.want
// DEFINE: %{check} = %weftcc -O2 -ffp-contract=off -fverify-intermediate-code %s -o %t
// RUN: %{check} && %t | diff - %t.want
// RUN: %if avx2 %{ %{check} -mavx2 && %t | diff - %t.want %}
// RUN: %if avx2 %{ %{check} -g -mavx2 -fweft-lanes=8 && %t | diff - %t.want %}
// RUN: %weftcc --target=x86_64-linux-gnu -O2 -mavx2 -S -emit-llvm %s -o - | FileCheck %s
#include "Inputs/fenced.h"

// CHECK-LABEL: @upwind(
// CHECK: llvm.masked.load
KERNEL upwind(int n, const float *flow, const float *u, float *out) {
    for (int i = 0; i < n; i++)
        out[i] = flow[i] * u[flow[i] < 0 ? i + 1 : i];
}

// CHECK-LABEL: @three_ways(
// CHECK: llvm.masked.load
KERNEL three_ways(int n, const float *flow, const float *u, float *out) {
    for (int i = 1; i < n; i++)
        out[i] = u[flow[i] < -0.5F ? i + 1 : i - (flow[i] > 0.5F)];
}

// CHECK-LABEL: @either_array(
// CHECK: llvm.masked.load
KERNEL either_array(int n, const float *flow, const float *a, const float *b, float *out) {
    for (int i = 0; i < n; i++)
        out[i] = flow[i] > 2 ? a[i] : b[i];
}

// The index is joined from arms that do other work.
KERNEL after_branch(int n, const float *flow, const float *u, float *out) {
    for (int i = 0; i < n; i++) {
        int from = i;
        if (flow[i] < 0) {
            out[i] = 1 / flow[i];
            from = i + 1;
        }
        out[i] += u[from];
    }
}

int main(void) {
    for (int n = 1; n < 100; n += 7) {
        float *flow = fenced_floats(n), *u = fenced_floats(n), *out = fenced_floats(n);
        flow[n - 1] = 1; // so u[n] is not read
        upwind(n, flow, u, out);
        print_digest("upwind", out, n * sizeof *out);
        three_ways(n, flow, u, out);
        print_digest("three ways", out, n * sizeof *out);
        either_array(n, flow, NULL, u, out);
        print_digest("either array", out, n * sizeof *out);
        after_branch(n, flow, u, out);
        print_digest("after branch", out, n * sizeof *out);
        three_ways(n, flow, u, u);
        print_digest("in place", u, n * sizeof *u);
    }
}
