/* Inner loops that read back in one trip what they stored in the last. */
#include "kernels.h"

/* Banking: the balance of each loan, month by month, at a floating rate. */
void loan_balances(int n, int months, const double *restrict principal,
                   const double *restrict margin, const double *restrict payment,
                   const double *restrict base_rate, double *restrict balance) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        balance[i] = principal[i];
        for (int k = 1; k < months; k++) {
            double owed = balance[(k - 1) * n + i] * (1 + base_rate[k] + margin[i]) - payment[i];
            balance[k * n + i] = owed > 0 ? owed : 0;
        }
    }
}

/* Weather: long-wave radiation on its way down through each column of air. */
void downward_flux(int columns, int levels, const float *restrict transmission,
                   const float *restrict emission, float *restrict flux) {
#pragma omp simd
    for (int i = 0; i < columns; i++) {
        flux[i] = 0;
        for (int k = 1; k < levels; k++) {
            float t = transmission[k * columns + i];
            flux[k * columns + i] =
                flux[(k - 1) * columns + i] * t + emission[k * columns + i] * (1 - t);
        }
    }
}

/* Computer-aided design: points on a Bezier curve, by de Casteljau's algorithm. */
void bezier_points(int n, const float *restrict t, int degree, const float *restrict control,
                   float *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float p[MAX_DEGREE + 1];
        for (int k = 0; k <= degree; k++)
            p[k] = control[k];
        for (int level = degree; level > 0; level--)
            for (int k = 0; k < level; k++)
                p[k] += t[i] * (p[k + 1] - p[k]);
        out[i] = p[0];
    }
}
