/* Heights above the WGS 84 ellipsoid of receivers at Earth-centred positions, by iterating on the
 * point at which the normal meets the polar axis.
 * Kind: short divergent inner loop in double, with square roots and divisions. */
#include <math.h>

#define RADIUS 6378137.0
#define ECCENTRICITY_SQUARED 6.69437999014e-3

void kernel(int n, double tolerance, const double *restrict x, const double *restrict y,
            const double *restrict z, double *restrict height) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        double axial_squared = x[i] * x[i] + y[i] * y[i];
        double rise = z[i], previous, normal;
        do {
            previous = rise;
            double sine = rise / sqrt(axial_squared + rise * rise);
            normal = RADIUS / sqrt(1.0 - ECCENTRICITY_SQUARED * sine * sine);
            rise = z[i] + normal * ECCENTRICITY_SQUARED * sine;
        } while (fabs(rise - previous) > tolerance);
        height[i] = sqrt(axial_squared + rise * rise) - normal;
    }
}
