// A loop runs in segments between the jumps of its indices, wherever those fall.
// RUN: clang -O0 -ffp-contract=off %s -o %t.plain && %t.plain > %t.want
// DEFINE: %{check} = %weftcc -O2 -ffp-contract=off -fverify-intermediate-code %s -o %t
// RUN: %{check} && %t | diff - %t.want
// RUN: %if avx2 %{ %{check} -g -mavx2 -fweft-lanes=8 && %t | diff - %t.want %}
// RUN: %weftcc --target=x86_64-linux-gnu -O2 -mavx2 -c %s -o %t.o -qopt-report=2 \
// RUN:     -qopt-report-stdout | FileCheck %s
#include "Inputs/fenced.h"

#include <limits.h>
#include <stdint.h>

// CHECK-LABEL: for: by_remainder
// CHECK: Runs in segments
// CHECK: LOOP WAS VECTORIZED
KERNEL by_remainder(int *out, const int *ring, int at, int size, int n) {
    for (int i = 0; i < n; i++)
        out[i] = ring[(at + i) % size] + 1; // the dividend may be negative
}

// CHECK-LABEL: for: unsigned_remainder
// CHECK: Runs in segments
KERNEL unsigned_remainder(int *out, const int *ring, unsigned at, unsigned size, int n) {
    for (int i = 0; i < n; i++)
        out[i] = ring[(at + i) % size] + ring[(at - i) % size]; // and these may wrap
}

// CHECK-LABEL: for: by_mask
// CHECK: Runs in segments
KERNEL by_mask(int *out, const int *ring, unsigned at, unsigned mask, int n) {
    for (int i = 0; i < n; i++)
        out[i] = ring[(at + i) & mask] - ring[(at - 2 * i) & mask]; // which may have holes
}

// CHECK-LABEL: for: echo
// CHECK: Runs in segments
KERNEL echo(int *out, int *ring, int at, int size, int n) {
    for (int i = 0; i < n; i++) {
        int back = at - n % 50;
        back += back < 0 ? size : 0;
        ring[at] = out[i] + ring[back] / 2;
        out[i] = at;
        if (++at >= size)
            at = 0;
    }
    out[-1] = at;
}

// CHECK-LABEL: for: downwards
// CHECK: Runs in segments
KERNEL downwards(int *out, const int *ring, int at, int size, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) {
        sum += ring[at] & i;
        at = at == 0 ? size : at - 1;
    }
    out[0] = sum + at;
}

// CHECK-LABEL: for: by_pointer
// CHECK: Runs in segments
KERNEL by_pointer(int *out, const int *ring, int at, int size, int n) {
    const int *from = ring + at;
    while (n--) {
        *out++ = *from++ * 3;
        if (from == ring + size)
            from = ring;
    }
}

// CHECK-LABEL: for: borders
// CHECK: Runs in segments
KERNEL borders(int *out, const int *in, int reach, int size, int n) {
    for (int i = 0, last = size; i < n; last = i++) {
        int left = i - reach, right = i + reach;
        left = left < 0 ? -left : left;
        right = right > size ? size : right;
        out[i] = in[left] + 2 * in[right] - in[last];
    }
}

struct Writer {
    uint8_t *data;
    uint8_t before[200];
    unsigned size;
    uint8_t between[200];
    unsigned at;
    uint8_t after[400];
};

// CHECK-LABEL: for: put_digits
// CHECK: Runs in segments
KERNEL put_digits(struct Writer *w, const uint8_t *in, int n) {
    for (int i = 0; i < n; i++) {
        w->data[w->at] = in[i] >> 4;
        w->at = (w->at + 1) % w->size;
    }
}

// CHECK-LABEL: for: fill_up
// CHECK: Runs in segments
KERNEL fill_up(struct Writer *w, const uint8_t *in) {
    while (w->at < w->size)
        w->data[w->at++] = *in++;
}

// CHECK-LABEL: for: put_down
// CHECK: Runs in segments
KERNEL put_down(uint8_t **cursor, const uint8_t *in, int n) {
    for (int i = 0; i < n; i++)
        *(*cursor)-- = in[i] + 1;
}

enum { MIDDLE = 700 };
static int outs[2 * MIDDLE], rings[2 * MIDDLE];

static void try_rings(int at, int size, int n) {
    int *out = outs + MIDDLE, *ring = rings + MIDDLE;
    for (int i = 0; i < 2 * MIDDLE; i++)
        outs[i] = rings[i] = i * 7 % 251;
#define TRY(kernel, ...) kernel(__VA_ARGS__, n), print_digest(#kernel, outs, sizeof outs)
    TRY(by_remainder, out, ring, at - 100, size);
    TRY(by_remainder, out, ring, INT_MAX - n, -size);
    TRY(by_remainder, out, out - at, at, size);
    TRY(unsigned_remainder, out, ring, at, size);
    TRY(unsigned_remainder, out, ring, -at, size);
    TRY(by_mask, out, ring, -at, size - 1);
    TRY(echo, out, ring, at, size);
    TRY(echo, out, out + 9, at, size);
    TRY(downwards, out, ring, at, size);
    TRY(by_pointer, out, ring, at, size);
    TRY(borders, out, ring, at, size);
    TRY(borders, out, out, at, size);
}

// The loops write over their own counts and bounds, and read them as data.
static void try_writers(int at, int size, int n) {
    static uint8_t bytes[1000], zeros[1000];
    for (int i = 0; i < 1000; i++)
        bytes[i] = (uint8_t)(i * 13);
    struct Writer w = {.data = bytes + 500, .at = at, .size = size};
    put_digits(&w, bytes, n);
    fill_up(&w, bytes + 499);
    print_digest("bytes", bytes, sizeof bytes);

    w = (struct Writer){.data = (uint8_t *)&w + 8, .at = at, .size = 256 + 100};
    fill_up(&w, zeros);
    printf("%u %u\n", w.at, w.size);

    w = (struct Writer){.data = bytes, .at = at, .size = 500};
    fill_up(&w, (uint8_t *)&w + 300);
    print_digest("bytes", bytes, sizeof bytes);

    uint8_t *cursor = bytes + 600;
    put_down(&cursor, bytes + 600 - at, n);
    print_digest("bytes", bytes, sizeof bytes);
    printf("%td\n", cursor - bytes);
}

int main(void) {
    static const int starts[] = {0, 1, 30, 63, 130}, sizes[] = {1, 5, 26, 64, 97, 256};
    static const int trips[] = {0, 1, 24, 25, 26, 64, 131, 400};
    for (unsigned i = 0; i < 5 * 6 * 8; i++) {
        try_rings(starts[i % 5], sizes[i / 5 % 6], trips[i / 30]);
        try_writers(starts[i % 5], sizes[i / 5 % 6], trips[i / 30]);
    }
}
