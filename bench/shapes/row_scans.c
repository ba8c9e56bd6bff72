/* Each iteration scans a row of its own. All rows have one length. */
#include "kernels.h"

#include <math.h>

/* Genomics: where to cut each read, at the end of its best-scoring prefix. */
void trim_reads(int n, int length, const uint8_t *restrict quality, int threshold,
                int *restrict keep) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int sum = 0, best = 0, end = 0;
        for (int k = 0; k < length; k++) {
            sum += quality[i * length + k] - threshold;
            if (sum > best) {
                best = sum;
                end = k + 1;
            }
        }
        keep[i] = end;
    }
}

/* Machine monitoring: the peak of each window of vibration, over its root mean square. */
void crest_factors(int n, int m, const float *restrict samples, float *restrict crest) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float peak = 0, energy = 0;
        for (int k = 0; k < m; k++) {
            float v = samples[i * m + k];
            energy += v * v;
            if (fabsf(v) > peak)
                peak = fabsf(v);
        }
        crest[i] = peak / sqrtf(energy / m);
    }
}

/* Investment: the worst fall of each fund from an earlier high. */
void drawdowns(int funds, int days, const double *restrict price, double *restrict worst) {
#pragma omp simd
    for (int i = 0; i < funds; i++) {
        double high = price[i * days], deepest = 0;
        for (int k = 1; k < days; k++) {
            double p = price[i * days + k];
            if (p > high)
                high = p;
            double fall = (high - p) / high;
            if (fall > deepest)
                deepest = fall;
        }
        worst[i] = deepest;
    }
}
