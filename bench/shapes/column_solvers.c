/* Iteration to convergence, where each step runs down the iteration's own column of data. */
#include "kernels.h"

#include <math.h>

/* Project finance: the internal rate of return, by Newton's method on the discount factor. */
void rates_of_return(int n, int years, const double *restrict cash, double *restrict rate) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        double v = 0.9;
        for (int step = 0; step < 50; step++) {
            double value = 0, slope = 0;
            for (int k = years - 1; k >= 0; k--) {
                slope = slope * v + value;
                value = value * v + cash[k * n + i];
            }
            double change = value / slope;
            v -= change;
            if (fabs(change) < 1e-10)
                break;
        }
        rate[i] = 1 / v - 1;
    }
}

/* Chemical engineering: the share of each mixture that is vapour (Rachford and Rice). */
void vapour_fractions(int n, int components, const float *restrict feed,
                      const float *restrict ratio, float *restrict vapour) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float v = 0.5f, change;
        int steps = 0;
        do {
            float f = 0, slope = 0;
            for (int k = 0; k < components; k++) {
                float excess = ratio[k * n + i] - 1;
                float term = excess / (1 + v * excess);
                f += feed[k * n + i] * term;
                slope += feed[k * n + i] * term * term;
            }
            float next = fminf(fmaxf(v + f / slope, 0), 1);
            change = fabsf(next - v);
            v = next;
        } while (change > 1e-5f && ++steps < 30);
        vapour[i] = v;
    }
}

/* Astronomy: combine exposures by Huber's mean, which cosmic rays hardly move. */
void stack_exposures(int pixels, int frames, const float *restrict counts, float noise,
                     float *restrict stacked) {
#pragma omp simd
    for (int i = 0; i < pixels; i++) {
        float mean = counts[i], previous = INFINITY;
        for (int step = 0; step < 40 && fabsf(mean - previous) > 0.01f; step++) {
            float sum = 0, weights = 0;
            for (int k = 0; k < frames; k++) {
                float value = counts[k * pixels + i], distance = fabsf(value - mean);
                float weight = distance > noise ? noise / distance : 1;
                sum += weight * value;
                weights += weight;
            }
            previous = mean;
            mean = sum / weights;
        }
        stacked[i] = mean;
    }
}
