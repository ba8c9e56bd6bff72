// An innermost loop that Weft has rewritten, or loaded values ahead of, causes no new trap. Nor
// does the scalar loop that runs when traps are on.
// RUN: %weftcc -O2 -ffp-contract=off %s -lm -o %t && %t
// RUN: %weftcc -O2 -ffp-contract=off -fweft-lanes=4 %s -lm -o %t && %t
// RUN: %if avx2 %{ %weftcc -O2 -mavx2 %s -lm -o %t && %t %}
#define _GNU_SOURCE
#include "../vectorize/Inputs/fenced.h"

#include <fenv.h>
#include <math.h>

enum { N = 300 };

KERNEL from_ring(int n, int size, const float *ring, float *out) {
    for (int i = 0; i < n; i++) {
        float weight = ring[i % size];
        if (weight > 0)
            out[i] = 1 / weight;
    }
}

KERNEL from_either_side(int n, const float *u, float *out) {
    for (int i = 1; i < n; i++) {
        float weight = u[out[i] < 0 ? i - 1 : i + 1];
        if (weight != 0)
            out[i] /= weight;
    }
}

// These compare a NaN quietly, which an instruction for a maximum would not.
KERNEL by_index(int n, const float *x, int *out) {
    int best = 0;
    for (int i = 1; i < n; i++)
        if (x[i] > x[best])
            best = i;
    *out = best;
}

KERNEL in_memory(int n, const float *x, float *peak) {
    for (int i = 0; i < n; i++)
        if (x[i] > *peak)
            *peak = x[i];
}

struct Job {
    int count, has_offset, levels;
    int *in, *out;
};

KERNEL with_unused_offset(struct Job *job, const short *offsets, double share) {
    for (int i = 0; i < job->count; i++) {
        int value = job->in[i] * 3;
        if (job->has_offset)
            value += offsets[(int)(share * job->levels)];
        job->out[i] = value;
    }
}

KERNEL paired_divisions(int n, const float *source, const float *at, float *field) {
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < 16; k++) {
            float dx = at[2 * i] - source[k], dy = at[2 * i + 1];
            sum += 1 / (dx * dx + dy * dy + 0.5F);
        }
        field[i] = sum;
    }
}

int main(void) {
    static float in[2 * N], out[N];
    static int counts[N], results[N];
    for (int i = 0; i < N; i++)
        out[i] = 1, in[i] = i % 5 != 0;
    volatile double unset = NAN;
    feenableexcept(FE_DIVBYZERO | FE_INVALID);
    from_ring(N, 130, in, out);
    from_either_side(N, in, out);
    with_unused_offset(&(struct Job){N, 0, 4, counts, results}, NULL, unset);
    paired_divisions(N, in, in, out);
    in[N / 2] = NAN;
    by_index(N, in, results);
    in_memory(N, in, out);
}
