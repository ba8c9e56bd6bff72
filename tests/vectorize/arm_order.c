// Under a directive, the arms of a branch keep their order, so plain pointers need no check.
// RUN: clang -O0 -ffp-contract=off %s -o %t.plain && %t.plain > %t.want
// DEFINE: %{check} = %weftcc -fopenmp-simd -ffp-contract=off -Werror=weft-not-vectorized \
// DEFINE:     -fverify-intermediate-code %s -o %t
// RUN: %{check} -O2 -fweft-lanes=4 && %t | diff - %t.want
// RUN: %{check} -O3 -fweft-lanes=8 && %t | diff - %t.want
// RUN: %if avx2 %{ %{check} -O3 -mavx2 -fweft-lanes=16 && %t | diff - %t.want %}
#include "Inputs/fenced.h"

// The second arm reads what the first wrote in the iteration before.
KERNEL look_up(int n, const float *keys, const int *slots, const float *table, float *out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        if (keys[i] < 0) {
            out[i] = 7;
            continue;
        }
        out[i] = table[slots[i]] + keys[i];
    }
}

KERNEL search(int n, const float *keys, size_t count, const float *knots, float *out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        if (keys[i] <= knots[0]) {
            out[i] = knots[0];
            continue;
        }
        if (keys[i] >= knots[count - 1]) {
            out[i] = knots[count - 1];
            continue;
        }
        size_t low = 0, high = count - 1;
        while (high - low > 1) {
            size_t middle = (low + high) / 2;
            if (knots[middle] > keys[i])
                high = middle;
            else
                low = middle;
        }
        out[i] = knots[high] * knots[low];
    }
}

typedef struct {
    float *level;
    short *rest;
} Cells;

// A store of bytes may change the pointers, and LLVM lays the first arm out last.
KERNEL fire(int n, int steps, const Cells *cells, unsigned char *spikes) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        cells->rest[i] = 0;
        for (int t = 0; t < steps; t++) {
            if (cells->rest[i] > 0) {
                cells->rest[i]--;
                continue;
            }
            cells->level[i] += 0.5f;
            if (cells->level[i] > 1) {
                cells->level[i] = 0;
                cells->rest[i] = 3;
                spikes[t * n + i] = 1;
            }
        }
    }
}

int main(void) {
    for (int n = 5; n < 200; n = 2 * n + 3) {
        float *keys = fenced_floats(n), *out = fenced_floats(n + 1), knots[9];
        int *slots = fenced(n * sizeof *slots);
        for (int i = 0; i < n; i++)
            slots[i] = i > 0 && keys[i - 1] < 0 ? i - 1 : n;
        look_up(n, keys, slots, out, out);
        print_digest("look_up", out, n * sizeof *out);

        for (int k = 0; k < 9; k++)
            knots[k] = (float)k / 4 - 1;
        search(n, keys, 9, knots, out);
        print_digest("search", out, n * sizeof *out);

        unsigned char *spikes = fenced_bytes(12 * n);
        fire(n, 12, &(Cells){keys, fenced(n * sizeof(short))}, spikes);
        print_digest("fire", spikes, 12 * n);
    }
    return 0;
}
