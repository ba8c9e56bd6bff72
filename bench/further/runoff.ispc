// ISPC twin of runoff.c. The day is uniform and the parameters are loaded once. On a freezing day
// the warmth and the water are zero, so that min, max and one select stand for all the branches.
export void kernel(uniform int cells, uniform int days, const uniform double capacity[],
                   const uniform double recession[], const uniform double rain[],
                   const uniform double temperature[], uniform double runoff[]) {
  foreach (c = 0 ... cells) {
    double own_capacity = capacity[c], own_recession = recession[c];
    double snow = 0.0d, soil = 0.5d * own_capacity, ground = 0.0d;
    for (uniform int day = 0; day < days; day++) {
      double water = rain[day * cells + c], warmth = temperature[day * cells + c];
      double snowfall = warmth < 0.0d ? water : 0.0d;
      warmth = max(warmth, 0.0d);
      double melt = min(3.0d * warmth, snow);
      snow = snow + snowfall - melt;
      water = water - snowfall + melt;
      double wetness = soil / own_capacity;
      double recharge = water * wetness * wetness;
      soil += water - recharge - 0.2d * warmth * wetness;
      ground += recharge;
      double flow = own_recession * ground + 0.3d * max(ground - 20.0d, 0.0d);
      ground -= flow;
      runoff[day * cells + c] = flow;
    }
  }
}
