/* Compressibility of a real gas in every cell of a flow, by the Peng-Robinson equation of state.
 * Kind: double precision; a loop until convergence. */
#include <math.h>

void kernel(int n, double kappa, const double *restrict temperature,
            const double *restrict pressure, double *restrict compressibility) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        double t = temperature[i], p = pressure[i];
        double root = 1.0 + kappa * (1.0 - sqrt(t));
        double a = 0.45724 * root * root * p / (t * t), b = 0.07780 * p / t;
        double c2 = b - 1.0, c1 = a - b * (3.0 * b + 2.0), c0 = b * (b * b + b - a);

        double z = 1.0 + b, change;
        int steps = 0;
        do {
            change = (((z + c2) * z + c1) * z + c0) / ((3.0 * z + 2.0 * c2) * z + c1);
            z -= change;
        } while (fabs(change) > 1e-12 && ++steps < 50);
        compressibility[i] = z;
    }
}
