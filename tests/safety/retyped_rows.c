// A row's own load would run again after a jammed stage has overwritten it as another type.
// RUN: %weftcc -O2 %s -lm -o %t && %t
#include <stdlib.h>
__attribute__((noinline)) void product(const float *in, int *out, const float *restrict a,
                                       const float *restrict b, float *restrict total, long rows,
                                       long n, long m) {
    for (long i = 0; i < rows; i++) {
        float scale = in[i * n];
        for (long j = 0; j < n; j++) {
            float t = 0;
            for (long k = 0; k < m; k++)
                t += a[i * m + k] * b[k * n + j];
            out[i * n + j] = (int)(t * scale);
            total[i * n + j] += t; /* so that the stage may not overlap */
        }
    }
}
int main(void) {
    enum { R = 13, N = 203, M = 30 };
    static float a[R * M], b[M * N], total[R * N];
    for (int i = 0; i < R * M; i++)
        a[i] = 1;
    for (int i = 0; i < M * N; i++)
        b[i] = 1;
    void *buffer = malloc(4 * R * N);
    for (int i = 0; i < R * N; i++)
        ((float *)buffer)[i] = 2;
    product(buffer, buffer, a, b, total, R, N, M);
    int wrong = 0;
    for (int i = 0; i < R * N; i++)
        wrong |= ((int *)buffer)[i] != 2 * M;
    free(buffer);
    return wrong;
}
