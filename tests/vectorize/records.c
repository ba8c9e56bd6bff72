// Structs are loaded whole, or once for all lanes, and never past the last byte that is there.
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

struct shape {
    uint8_t kind;
    int8_t turns;
    int16_t weight;
    float width, height;
};

// CHECK-LABEL: in areas after whole-records
// CHECK: i32 = load
// CHECK-NOT: branch
// CHECK: float = load
// CHECK-NOT: branch
// CHECK: float = load
// CHECK: in areas after peepholes
// CHECK: i32 = ashr
KERNEL areas(int n, int16_t limit, const struct shape *restrict shapes, float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float area = shapes[i].weight;
        if (shapes[i].kind & 1)
            area += shapes[i].width;
        if (shapes[i].kind & 2 && shapes[i].weight < limit && shapes[i].turns != -128)
            area *= shapes[i].height;
        for (int k = 0; k < shapes[i].turns % 4; k++)
            area = area / 2 + 1;
        out[i] = area;
    }
}

// One word holds a field that is only read, and one that is written afterwards.
// CHECK-LABEL: in age after whole-records
// CHECK-NOT: {{i8|i16}} = load
// CHECK: done
KERNEL age(int n, int rounds, struct shape *shapes) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int weight = shapes[i].weight, kind = shapes[i].kind;
        shapes[i].weight = (int16_t)kind;
        for (int k = 0; k < rounds; k++)
            weight = weight / 2 + kind;
        shapes[i].turns = (int8_t)weight;
        if (kind > 100)
            shapes[i].width += (float)(shapes[i].turns + shapes[i].weight);
    }
}

// The index comes out of a private array, so these pairs are not one after another.
// CHECK-LABEL: in moved_pairs after import
// CHECK-NOT: after whole-records
KERNEL moved_pairs(int n, int m, const int *restrict moves, const float *restrict pairs,
                   float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        long t[16];
        for (int k = 0; k < m; k++)
            t[k] = moves[i] + k;
        const float *pair = pairs + 2 * (t[m / 2] + i);
        float x = pair[0];
        if (x > 0)
            x += pair[1];
        out[i] = x;
    }
}

struct bone {
    float m[8];
};

// CHECK-LABEL: in skin after versions
// CHECK: = sample
// CHECK-NOT: = sample
// CHECK-COUNT-7: float = load.uniform
// CHECK: = sample
// CHECK-NOT: = sample
// CHECK: done
KERNEL skin(int n, const uint8_t *restrict which, const struct bone *restrict bones,
            float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float x = (float)i;
        for (int k = 0; k < 1 + which[i] % 3; k++) {
            if (which[i] == 255)
                continue;
            const float *m = bones[which[i] + k].m;
            x = (x * m[0] + m[1]) * m[2] + (x * m[3] + m[4]) * m[5] + m[7];
        }
        out[i] = x;
    }
}

// Each lane looks up its pair once, and only if it gets that far.
// CHECK-LABEL: in kept_pairs after keep-loads
// CHECK-NOT: = any
// CHECK: done
KERNEL kept_pairs(int n, int m, const uint8_t *restrict which, const float *restrict limits,
                  const struct bone *restrict bones, float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float x = 0;
        const struct bone *bone = &bones[which[i]];
        for (int k = 0; k < m && limits[k] < 1.4f; k++) {
            if (which[i] + limits[k + 1] > 12)
                break;
            x = x * bone->m[1] + bone->m[7];
        }
        out[i] = x;
    }
}

static struct shape *make_shapes(int n, size_t missing) {
    struct shape *shapes = fenced_bytes(n * sizeof *shapes - missing);
    for (int i = 0; i < n; i++) {
        shapes[i].width = (float)(rand() % 9);
        if (i < n - 1 || !missing)
            shapes[i].height = (float)(rand() % 9);
        else
            shapes[i].kind &= 1;
    }
    return shapes;
}

// Runs of one index, of which 255 is out of range.
static const uint8_t *runs(int n, int length) {
    uint8_t *which = fenced(n);
    for (int i = 0; i < n; i++)
        which[i] = i % 7 == 0 ? 255 : i / length * 5 % 20;
    return which;
}

#define RUN(kernel, ...) (kernel(n, __VA_ARGS__, out), print_digest(#kernel, out, 4 * n))

// So it does with an index that it loads first. Those of the lanes that never get there are wild.
// CHECK-LABEL: in kept_lookups after keep-loads
KERNEL kept_lookups(int n, int m, const int *restrict which, const float *restrict level,
                    const float *restrict table, float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float x = 0;
        for (int k = 0; k < m; k++)
            if (level[i] < (float)k)
                x = x / 2 + table[which[i]];
        out[i] = x;
    }
}

int main(void) {
    for (int n = 1; n < 130; n += n < 32 ? 31 : 16 + n % 3) {
        float *out = fenced(4 * n);
        RUN(areas, 9000, make_shapes(n, 0));
        RUN(areas, 9000, make_shapes(n, sizeof(float)));
        struct shape *shapes = make_shapes(n, 0);
        age(n, 2, shapes);
        print_digest("age", shapes, n * sizeof *shapes);

        int *moves = fenced(4 * n);
        float *pairs = fenced_floats(2 * n - 1);
        for (int i = 0; i < n; i++)
            moves[i] = n - 2 - 2 * i;
        pairs[2 * n - 2] = -1;
        RUN(moved_pairs, 2, moves, pairs);

        float *levels = fenced(4 * n);
        for (int i = 0; i < n; i++) {
            levels[i] = (float)(i * 7 % 12);
            moves[i] = levels[i] < 8 ? i % 5 : 1 << 28;
        }
        RUN(kept_lookups, 9, moves, levels, fenced_floats(5));

        const struct bone *bones = fenced_floats(8 * 20);
        for (int length = 1; length < 100; length *= 6) {
            RUN(skin, runs(n, length), fenced_floats(8 * 22));
            RUN(kept_pairs, 9, runs(n, length), fenced_floats(10), bones);
        }
    }
    return 0;
}
