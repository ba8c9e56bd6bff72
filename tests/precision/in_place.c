// Arrays too large to follow element by element. Each loop that touches an element once keeps the
// range tight; one that only seems to must count every trip.
// RUN: %weftcc -O1 -fopenmp -fprecision-tuning -fweft-precision-traps -enable-err %s -o %t 2>&1 \
// RUN:     | FileCheck %s
// RUN: %t
#include <assert.h>
#include <stdlib.h>
#define TARGET(name) __attribute__((annotate("target('" name "') scalar()")))

enum { N = 300 };
static volatile unsigned dial = 1;

// CHECK-DAG: target 'square': range [0, 1.5], type(signed 32
static float square[N][N] TARGET("square");
// CHECK-DAG: target 'overlapping': range [0, {{[3-9][0-9][0-9]+}}]
static float overlapping[N * N] TARGET("overlapping");

int main(void) {
    // CHECK-DAG: target 'flat': range [0, 3], type(signed 32
    float *flat TARGET("flat") = calloc(N * N, sizeof *flat);
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            square[j][i] += dial % 2;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            square[i][j] *= 1.5F;
#pragma omp parallel for
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            flat[i * N + j] += 2 * square[i][j];
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            overlapping[i * 1 + j] += dial % 2;
    assert(flat[N * N - 1] == 3 && overlapping[N - 1] == N);
    free(flat);
}
