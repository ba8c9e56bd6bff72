/* Where Van der Pol oscillators are after a given time, by Bogacki-Shampine steps of adaptive size.
 * Kind: doubles; a loop whose length differs by lane, with steps that are kept or rejected. */
#include <math.h>

static inline double acceleration(double mu, double x, double v) {
    return mu * (1.0 - x * x) * v - x;
}

void kernel(int n, double duration, double tolerance, const double *restrict damping,
            const double *restrict start, double *restrict position) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        double mu = damping[i], x = start[i], v = 0.0, t = 0.0, h = 0.01;
        double a = acceleration(mu, x, v);
        while (t < duration) {
            if (h > duration - t)
                h = duration - t;
            double v2 = v + 0.5 * h * a;
            double a2 = acceleration(mu, x + 0.5 * h * v, v2);
            double v3 = v + 0.75 * h * a2;
            double a3 = acceleration(mu, x + 0.75 * h * v2, v3);
            double x4 = x + h * (2.0 / 9 * v + 1.0 / 3 * v2 + 4.0 / 9 * v3);
            double v4 = v + h * (2.0 / 9 * a + 1.0 / 3 * a2 + 4.0 / 9 * a3);
            double a4 = acceleration(mu, x4, v4);

            /* The error for each unit of time, which grows as the square of the step. */
            double x_error = -5.0 / 72 * v + 1.0 / 12 * v2 + 1.0 / 9 * v3 - 1.0 / 8 * v4;
            double v_error = -5.0 / 72 * a + 1.0 / 12 * a2 + 1.0 / 9 * a3 - 1.0 / 8 * a4;
            double error = fabs(x_error) + fabs(v_error) + 1e-30;
            if (error <= tolerance) {
                t += h;
                x = x4;
                v = v4;
                a = a4;
            }
            h *= fmin(4.0, fmax(0.2, 0.9 * sqrt(tolerance / error)));
        }
        position[i] = x;
    }
}
