/* Inner loops in which most lanes can be left with nothing to do. */
#include "kernels.h"

#include <math.h>

void row_sums(int n, int m, const int *restrict wanted, const float *restrict a,
              float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        if (!wanted[i])
            continue;
        float sum = 0;
        for (int k = 0; k < m; k++)
            sum += a[(long)i * m + k];
        out[i] = sum;
    }
}

void row_counts(int n, int m, const int *restrict wanted, const int *restrict a,
                float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        if (!wanted[i])
            continue;
        int count = 0;
        for (int k = 0; k < m; k++)
            count += a[(long)i * m + k] > i;
        out[i] = (float)count;
    }
}

void column_filter(int n, int m, const int *restrict wanted, const float *restrict a,
                   float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        if (!wanted[i])
            continue;
        float level = 0;
        for (int k = 0; k < m; k++)
            level = 0.9f * level + a[k * n + i];
        out[i] = level;
    }
}

void escape(int n, int most, const float *restrict c, float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float x = 0, y = 0;
        int k = 0;
        for (; k < most && x * x + y * y < 4; k++) {
            float next = x * x - y * y + c[i];
            y = 2 * x * y + c[i];
            x = next;
        }
        out[i] = (float)k;
    }
}

void sparse_rows(int n, const int *restrict start, const int *restrict column,
                 const float *restrict x, float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = start[i]; k < start[i + 1]; k++)
            sum = 0.5f * sum + sqrtf(fabsf(x[column[k]]));
        out[i] = sum;
    }
}

void relax(int n, const int *restrict steps, const float *restrict a, float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float v = 1;
        for (int k = 0; k < steps[i]; k++)
            v = (v + a[i] / (1 + v * v)) / 2;
        out[i] = v;
    }
}

/* In these two, a lane that went on after its end would reach the subnormal numbers. */
void decay(int n, const float *restrict rate, float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int steps = 0;
        for (float v = 1; v > 1e-3f; v *= rate[i])
            steps++;
        out[i] = (float)steps;
    }
}

void series(int n, const float *restrict x, float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float sum = 1, term = 1;
        for (int k = 1; term > 1e-7f * sum; k++) {
            term *= x[i] / (float)k;
            sum += term;
        }
        out[i] = sum;
    }
}

void tail_sums(int n, const int *restrict first, int end, const float *restrict a,
               float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float sum = 0;
        long k = first[i];
        do
            sum += a[k];
        while (++k < end);
        out[i] = sum;
    }
}
