// Indices that are in order nearly always, with inputs for which they are and are not.
// RUN: clang -O0 -ffp-contract=off %s -o %t.plain && %t.plain > %t.want
// DEFINE: %{check} = %weftcc -O2 -fopenmp-simd -ffp-contract=off -Werror=weft-not-vectorized \
// DEFINE:     -fverify-intermediate-code %s -o %t
// DEFINE: %{same} = %t | diff - %t.want
// RUN: %{check} -fweft-lanes=4 && %{same}
// RUN: %if avx2 %{ %{check} -mavx2 -fweft-lanes=8 -fweft-print-plans 2> %t.plans && %{same} %}
// RUN: %if avx2 %{ FileCheck %s < %t.plans %}
// RUN: %if avx2 %{ %{check} -mavx2 -fweft-lanes=16 -fweft-always-compact && %{same} %}
// RUN: %if avx2 %{ %{check} -mavx2 && %{same} %}
#include "Inputs/fenced.h"

#include <stdint.h>

// One check ahead of the loop makes these loads contiguous.
// CHECK-LABEL: in unsigned_columns after exact-values
// CHECK: in unsigned_columns after spread
// CHECK-NOT: load.indexed
// CHECK: done
KERNEL unsigned_columns(unsigned n, unsigned m, unsigned start, const float *restrict a,
                        float *restrict out) {
#pragma omp simd
    for (unsigned i = 0; i < n; i++) {
        float sum = 0;
        for (unsigned k = 0; k < m; k++)
            sum = sum / 2 + a[start + k * n + i];
        out[i] = sum;
    }
}

// Compaction must carry each lane's column along.
// CHECK-LABEL: in uneven_columns after exact-values
KERNEL uneven_columns(int n, unsigned pitch, const uint8_t *restrict length,
                      const float *restrict a, float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int end = length[i];
        float sum = (float)end;
        long k = 0;
        do
            sum = sum / 2 + a[(unsigned)k * pitch + (unsigned)i];
        while (++k < 40 && (k ^ end) % 64 != 1);
        out[i] = sum;
    }
}

// All lanes take as many trips, unless a bound wraps around.
// CHECK-LABEL: in window after exact-values
// CHECK: in window after spread
// CHECK-NOT: divergent
// CHECK: done
KERNEL window(int n, long r, const float *restrict a, float *restrict out) {
#pragma omp simd
    for (long i = 0; i < n; i++) {
        float sum = 0;
        for (long u = i - r; u <= i + r; u++)
            sum = sum / 2 + a[u];
        out[i] = sum;
    }
}

// CHECK-LABEL: in unsigned_window after exact-values
KERNEL unsigned_window(int n, size_t start, size_t length, float *restrict out) {
#pragma omp simd
    for (size_t i = 0; i < (size_t)n; i++) {
        float sum = 0;
        size_t u = start + i;
        do
            sum = sum / 2 + (float)(int)(u & 255);
        while (++u < start + i + length && sum < 400);
        out[i] = sum;
    }
}

static inline int clamp(int x, int last) {
    return x < 0 ? 0 : x > last ? last : x;
}

// CHECK-LABEL: in clamped_window after versions
// CHECK: loop {
// CHECK-NOT: load.indexed
// CHECK: {{^}}}
// CHECK-NOT: done
// CHECK: load.indexed
KERNEL clamped_window(int n, int r, const float *restrict a, float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int d = -r; d <= r; d++)
            sum = sum / 2 + a[clamp(i + d, n - 1)] - a[clamp(i - d, n - 1)];
        out[i] = sum;
    }
}

// The limit may be the greatest number, and then only the break ends the loop.
// CHECK-LABEL: in open_ended after versions
// CHECK: loop {
// CHECK-NOT: done
// CHECK: loop {
KERNEL open_ended(int n, size_t limit, const uint8_t *restrict stop, const float *restrict a,
                  float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float sum = 0;
        size_t k = 0;
        do {
            if (stop[k])
                break;
            sum = sum / 2 + a[clamp(i + (int)k, n - 1)];
        } while (k++ <= limit);
        out[i] = sum;
    }
}

// CHECK-LABEL: in clamped_taps after versions
// CHECK: load.strided(4)
// CHECK-NOT: branch
// CHECK: load.strided(4)
KERNEL clamped_taps(int n, int rounds, const float *restrict a, float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float x = a[clamp(i + 1, n - 1)] + 2 * a[clamp(i + 3, n - 1)] + 4 * a[(i + 5) % n];
        for (int k = 0; k < rounds; k++)
            x = x / 2 + 1;
        out[i] = x;
    }
}

// CHECK-LABEL: in interpolate after neighbours
// CHECK: in interpolate after access-groups
// CHECK-COUNT-3: load.indexed(4).group
KERNEL interpolate(int n, int last, const uint8_t *restrict at, const float *restrict table,
                   float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < at[i] % 4; k++) {
            int x = at[i] - 3 + k;
            sum += table[clamp(x + 1, last)] + 2 * table[clamp(x - 1, last)] +
                   4 * table[clamp(x, last)];
        }
        out[i] = sum;
    }
}

// CHECK-LABEL: in interpolate_bytes after neighbours
// CHECK: i16 = load.indexed(1)
KERNEL interpolate_bytes(int n, int rounds, const uint8_t *restrict at,
                         const uint8_t *restrict table, float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int x = at[i];
        for (int k = 0; k < rounds; k++)
            x = 3 * table[x & 63] + table[(x + 1) & 63];
        out[i] = (float)x;
    }
}

// Elements 0 to count - 1, and the last `count` that an unsigned index can reach.
static const float *both_ends(size_t count) {
    size_t length = (size_t)UINT32_MAX + 1;
    float *a = mmap(NULL, length * sizeof *a, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (a == MAP_FAILED || mprotect(a, count * sizeof *a, PROT_READ | PROT_WRITE) != 0 ||
        mprotect(a + length - count, count * sizeof *a, PROT_READ | PROT_WRITE) != 0)
        abort();
    for (size_t i = 0; i < count; i++)
        a[i] = (float)(rand() % 100), a[length - 1 - i] = (float)(rand() % 100);
    return a;
}

#define RUN(kernel, ...) (kernel(n, __VA_ARGS__, out), print_digest(#kernel, out, 4 * n))

int main(void) {
    const float *ends = both_ends(1 << 14);
    for (int n = 3; n < 200; n += 31) {
        float *out = fenced(4 * n);
        int r = n % 5;
        RUN(unsigned_columns, 3, 0, fenced_floats(3 * n));
        for (int before_end = 3 * n + 1; before_end > 0;
             before_end -= before_end > 3 * n - 2 ? 1 : n)
            RUN(unsigned_columns, 3, -(unsigned)before_end, ends);
        RUN(uneven_columns, n, fenced_bytes(n), fenced_floats(40 * n));
        RUN(window, r, (float *)fenced_floats(n + 2 * r) + r);
        RUN(unsigned_window, 5, 4);
        RUN(unsigned_window, SIZE_MAX - n / 2, 4);
        RUN(unsigned_window, SIZE_MAX / 2 - n / 2, 4);
        RUN(unsigned_window, 5, SIZE_MAX - n / 2);
        RUN(clamped_window, r, fenced_floats(n));
        RUN(clamped_window, n, fenced_floats(n));
        uint8_t *stop = fenced(41);
        stop[40] = 1;
        RUN(open_ended, 3, stop, fenced_floats(n));
        RUN(open_ended, SIZE_MAX, stop, fenced_floats(n));
        RUN(clamped_taps, r, fenced_floats(n));
        RUN(interpolate, 245, fenced_bytes(n), fenced_floats(246));
        RUN(interpolate, 0, fenced_bytes(n), fenced_floats(1));
        RUN(interpolate_bytes, 3, fenced_bytes(n), fenced_bytes(64));
    }
    return 0;
}
