// Rows that are found through pointers may lie anywhere, as long as no written one meets another.
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 -DREORDERED -fweft-force-nests=3 -fverify-intermediate-code %s -o %t
// RUN: %t | diff - %t.want
#include "Inputs/trials.h"

enum { N = 12 };

NEST void scale_columns(int n, double **to, double **from) {
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            to[i][j] += 2 * from[i][j];
}

/* The last row that is read may lie elsewhere. */
static void with_rows(double *to, int to_pitch, double *from, int from_pitch, double *last) {
    double *written[N], *read[N];
    for (volatile int i = 0; i < N; i++) {
        written[i] = to + i * to_pitch;
        read[i] = from + i * from_pitch;
    }
    read[N - 1] = last ? last : read[N - 1];
    scale_columns(N, written, read);
}

int main(void) {
    TRIAL(NEW_ORDER, with_rows(A, N, B, N, NULL));
    TRIAL(NEW_ORDER, with_rows(A, N, B + 500, -N, NULL));
    TRIAL(NEW_ORDER, with_rows(A, N, B, 0, NULL));
    TRIAL(SOURCE_ORDER, with_rows(A, N - 1, B, N, NULL));
    TRIAL(SOURCE_ORDER, with_rows(A, N, A + 1, N, NULL));
    TRIAL(SOURCE_ORDER, with_rows(A, N, A + N * N + 50, N, A + 5));
    TRIAL(SOURCE_ORDER, with_rows(A + 500, N, A, N, A + 500 - N + 1));
}
