// ISPC twin of significance.c. Both loops run unmasked: a lane on the other side of the branch
// starts from zero, and one that has converged only adds terms below the tolerance.
#define EPSILON 1d-12

static inline double lower_series(double a, double x, bool wanted) {
  double term = select(wanted, 1.0d / a, 0.0d);
  double sum = term;
  while (any(term > EPSILON * sum)) {
    a += 1.0d;
    term *= x / a;
    sum += term;
  }
  return sum;
}

static inline double upper_fraction(double a, double x, bool wanted) {
  double b = x + 1.0d - a;
  double d = select(wanted, 1.0d / b, 0.0d);
  double change = d, sum = d;
  for (uniform double k = 1.0d; any(abs(change) > EPSILON * sum); k += 1.0d) {
    b += 2.0d;
    d = 1.0d / (b + k * (a - k) * d);
    change *= b * d - 1.0d;
    sum += change;
  }
  return sum;
}

export void kernel(uniform int n, const uniform double log_gamma[], const uniform int freedom[],
                   const uniform double statistic[], uniform double p_value[]) {
  foreach (i = 0 ... n) {
    int degrees = freedom[i];
    double a = 0.5d * degrees, x = 0.5d * statistic[i];
    double scale = exp(a * log(x) - x - log_gamma[degrees]);
    bool low = x < a + 1.0d;
    double lower = lower_series(a, x, low), upper = upper_fraction(a, x, !low);
    p_value[i] = select(low, 1.0d - scale * lower, scale * upper);
  }
}
