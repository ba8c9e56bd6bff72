// ISPC twin of geodetic.c. The loop's test is uniform, and converged lanes run on with no mask or
// blend, which moves their heights by far less than the tolerance.
#define RADIUS 6378137.0d
#define ECCENTRICITY_SQUARED 6.69437999014d-3

export void kernel(uniform int n, uniform double tolerance, const uniform double x[],
                   const uniform double y[], const uniform double z[], uniform double height[]) {
  foreach (i = 0 ... n) {
    double axial_squared = x[i] * x[i] + y[i] * y[i];
    double own_z = z[i];
    double rise = own_z, previous, normal;
    do {
      previous = rise;
      double sine = rise / sqrt(axial_squared + rise * rise);
      normal = RADIUS / sqrt(1.0d - ECCENTRICITY_SQUARED * sine * sine);
      rise = own_z + normal * ECCENTRICITY_SQUARED * sine;
    } while (any(abs(rise - previous) > tolerance));
    height[i] = sqrt(axial_squared + rise * rise) - normal;
  }
}
