// ISPC twin of gravity.c.
export void kernel(uniform int n, uniform int degree, const uniform double harmonic[],
                   const uniform double sine_latitude[], const uniform double radius[],
                   uniform double potential[]) {
  foreach (i = 0 ... n) {
    double x = sine_latitude[i], ratio = 1.0d / radius[i];
    double older = 1.0d, old = x, power = ratio, sum = 1.0d;
    for (uniform int l = 2; l <= degree; l++) {
      uniform double share = (l - 1.0d) / l;
      double legendre = (1.0d + share) * x * old - share * older;
      power *= ratio;
      sum -= harmonic[l] * power * legendre;
      older = old;
      old = legendre;
    }
    potential[i] = ratio * sum;
  }
}
