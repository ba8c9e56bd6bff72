// ISPC twin of yield.c. Lanes that have converged take further steps unmasked, which only refine
// them, so the loads need no mask.
export void kernel(uniform int projects, uniform int years, const uniform double flow[],
                   uniform double rate[]) {
  foreach (p = 0 ... projects) {
    double discount = 1.0d;
    for (uniform int step = 0; step < 40; step++) {
      double worth = 0.0d, slope = 0.0d;
      for (uniform int year = years - 1; year >= 0; year--) {
        slope = slope * discount + worth;
        worth = worth * discount + flow[year * projects + p];
      }
      double change = worth / slope;
      discount -= change;
      if (all(abs(change) < 1d-10))
        break;
    }
    rate[p] = 1.0d / discount - 1.0d;
  }
}
