// Indices that go round a few elements, and fields of structs that only some iterations touch.
// RUN: clang -O0 -ffp-contract=off %s -o %t.plain && %t.plain > %t.want
// DEFINE: %{build} = %weftcc -O2 -ffp-contract=off -fverify-intermediate-code %s -o %t
// RUN: %if avx2 %{ %{build} -mavx2 && %t | diff - %t.want %}
// RUN: %if avx2 %{ %{build} -mavx2 -fweft-lanes=4 && %t | diff - %t.want %}
// RUN: %if avx2 %{ %python %root/tools/wide_on_avx2.py %{build} && %t | diff - %t.want %}
// RUN: %if aarch64 %{ %{build} --target=aarch64-linux-gnu -static -fuse-ld=lld %}
// RUN: %if aarch64 %{ qemu-aarch64 %t | diff - %t.want %}
// RUN: %if avx2 %{ %{build} -mavx2 -Rpass=weft-vectorize 2>&1 | FileCheck %s %}
#include "Inputs/fenced.h"

#include <stdint.h>
#include <string.h>

struct frame {
    uint8_t *begin, *end;
    uint8_t key[4];
};

KERNEL unmask(struct frame *frame) {
    // CHECK: periods_and_fields.c:[[@LINE+1]]:{{.*}} vectorized loop
    for (size_t i = 0; i < (size_t)(frame->end - frame->begin); i++)
        frame->begin[i] ^= frame->key[i % 4];
}

// A short loop reads only some of the gains, and an even step only every other one.
KERNEL scale(int n, int first, const float *restrict gain, float *restrict a) {
    for (int i = 0; i < n; i++)
        a[i] = a[i] * gain[(first + i) & 7] + gain[2 * i & 3];
}

KERNEL scale_some(int n, const float *restrict gain, float *restrict a) {
    for (int i = 0; i < n; i++)
        if (i % 4 < 2)
            a[i] *= gain[i & 3];
}

KERNEL pick_field(int n, const float *restrict side, const float *restrict pairs,
                  float *restrict out) {
    // CHECK: periods_and_fields.c:[[@LINE+1]]:{{.*}} vectorized loop
    for (int i = 0; i < n; i++)
        out[i] = side[i] * pairs[side[i] >= 0 ? 2 * i : 2 * i + 1];
}

KERNEL turn_some(int n, const float *restrict side, float *restrict points) {
    for (int i = 0; i < n; i++) {
        if (side[i] > 0) {
            float x = points[3 * i], y = points[3 * i + 1], z = points[3 * i + 2];
            points[3 * i] = y * side[i];
            points[3 * i + 1] = z - x;
            points[3 * i + 2] = x + y;
        }
    }
}

static void test_periods(int n) {
    struct frame *frame = fenced(sizeof *frame);
    uint8_t *bytes = fenced_bytes(n);
    *frame = (struct frame){bytes, bytes + n, {1, 20, 77, 200}};
    unmask(frame);
    print_digest("unmask", bytes, n);
    *frame = (struct frame){frame->key + 1, frame->key + 4, {1, 20, 77, 200}};
    unmask(frame);
    print_digest("unmask its key", frame->key, 4);

    float *a = fenced_floats(n);
    scale(n, n < 8 ? 0 : n, fenced_floats(n < 3 ? 3 : n < 8 ? n : 8), a);
    scale_some(n, fenced_floats(2), a);
    print_digest("scale", a, n * sizeof *a);
}

static void test_fields(int n) {
    float *side = fenced_floats(n), *out = fenced_floats(n);
    side[n - 1] = 1;
    pick_field(n, side, fenced_floats(2 * n - 1), out);
    print_digest("pick_field", out, n * sizeof *out);

    int present = n - n / 4;
    memset(side + present, 0, (n - present) * sizeof *side);
    float *points = fenced_floats(3 * present);
    turn_some(n, side, points);
    print_digest("turn_some", points, 3 * present * sizeof *points);
}

int main(void) {
    for (int n = 1; n < 400; n += 1 + n / 7) {
        test_periods(n);
        test_fields(n);
    }
    return 0;
}
