// ISPC twin of gas.c. Further steps do a converged lane no harm, so nothing is masked.
export void kernel(uniform int n, uniform double kappa, const uniform double temperature[],
                   const uniform double pressure[], uniform double compressibility[]) {
  foreach (i = 0 ... n) {
    double t = temperature[i], p = pressure[i];
    double root = 1.0d + kappa * (1.0d - sqrt(t));
    double a = 0.45724d * root * root * p / (t * t), b = 0.07780d * p / t;
    double c2 = b - 1.0d, c1 = a - b * (3.0d * b + 2.0d), c0 = b * (b * b + b - a);

    double z = 1.0d + b;
    for (uniform int steps = 0; steps < 50; steps++) {
      double change = (((z + c2) * z + c1) * z + c0) / ((3.0d * z + 2.0d * c2) * z + c1);
      z -= change;
      if (!any(abs(change) > 1.0d-12))
        break;
    }
    compressibility[i] = z;
  }
}
