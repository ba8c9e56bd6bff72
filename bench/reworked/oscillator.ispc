// ISPC twin of oscillator.c. A lane that finishes takes the next oscillator at once. When none is
// left it takes steps of size 0, so the loop runs unmasked, and only the choice to keep a step is a
// blend.
static inline double acceleration(double mu, double x, double v) {
  return (mu - mu * x * x) * v - x;
}

export void kernel(uniform int n, uniform double duration, uniform double tolerance,
                   const uniform double damping[], const uniform double start[],
                   uniform double position[]) {
  int job = min(programIndex, n - 1);
  double mu = damping[job], x = start[job];
  double v = 0, left = duration, h = 0.01d, a = -x;
  uniform int next = programCount;
  while (true) {
    do {
      h = min(h, left);
      double half = 0.5d * h, most = 0.75d * h;
      double v2 = v + half * a;
      double a2 = acceleration(mu, x + half * v, v2);
      double v3 = v + most * a2;
      double a3 = acceleration(mu, x + most * v2, v3);
      double x4 = x + h * (2.0d / 9 * v + 1.0d / 3 * v2 + 4.0d / 9 * v3);
      double v4 = v + h * (2.0d / 9 * a + 1.0d / 3 * a2 + 4.0d / 9 * a3);
      double a4 = acceleration(mu, x4, v4);
      double x_error = -5.0d / 72 * v + 1.0d / 12 * v2 + 1.0d / 9 * v3 - 0.125d * v4;
      double v_error = -5.0d / 72 * a + 1.0d / 12 * a2 + 1.0d / 9 * a3 - 0.125d * a4;
      double error = abs(x_error) + abs(v_error);
      bool keep = error <= tolerance;
      left = select(keep, left - h, left);
      x = select(keep, x4, x);
      v = select(keep, v4, v);
      a = select(keep, a4, a);
      h *= min(4.0d, max(0.2d, sqrt(0.81d * tolerance / error)));
    } while (next < n ? all(left > 0) : any(left > 0));
    if (next >= n)
      break;
    uniform int lane = count_trailing_zeros(packmask(left <= 0));
    position[extract(job, lane)] = extract(x, lane);
    bool fresh = programIndex == lane;
    job = select(fresh, next, job);
    mu = select(fresh, damping[next], mu);
    x = select(fresh, start[next], x);
    v = select(fresh, 0.0d, v);
    a = select(fresh, -x, a);
    h = select(fresh, 0.01d, h);
    left = select(fresh, duration, left);
    next++;
  }
  position[job] = x;
}
