/* Inner counters that start from, or are compared with, a value of the outer iteration. */
#include "kernels.h"

/* Aerodynamics: the downwash at each station of a wing, from the vortices of all the others. */
void downwash(int n, const float *restrict y, const float *restrict circulation,
              float *restrict w) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int j = 0; j < n; j++)
            if (j != i)
                sum += circulation[j] / (y[i] - y[j]);
        w[i] = sum / (4 * 3.14159265f);
    }
}

/* Hydrology: each reading's part in the Mann-Kendall statistic for a trend. */
void trend_signs(int n, const float *restrict flow, int *restrict signs) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int s = 0;
        for (int j = i + 1; j < n; j++)
            s += (flow[j] > flow[i]) - (flow[j] < flow[i]);
        signs[i] = s;
    }
}

/* Pensions: the present value of a yearly payment for the rest of each member's life. */
void life_annuities(int n, const int *restrict age, const double *restrict pension, int oldest,
                    const double *restrict mortality, double discount, double *restrict value) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        double factor = 1, sum = 0;
        for (int year = age[i]; year < oldest; year++) {
            factor *= (1 - mortality[year]) * discount;
            sum += factor;
        }
        value[i] = pension[i] * sum;
    }
}
