// ISPC twin of tides.c. The first flood is kept as a minimum in a register, and stored once.
export uniform float kernel(uniform int n, uniform int constituents, uniform int hours,
                            const uniform float speed[], const uniform float amplitude[],
                            const uniform float phase[], const uniform float wall[],
                            uniform int first_flood[]) {
  float highest = 0.0f;
  foreach (i = 0 ... n) {
    int first = hours;
    float limit = wall[i];
    for (uniform int hour = 0; hour < hours; hour++) {
      float level = 0.0f;
      for (uniform int k = 0; k < constituents; k++)
        level += amplitude[k * n + i] * sin(speed[k] * hour + phase[k * n + i]);
      highest = max(highest, level);
      first = min(first, select(level > limit, hour, hours));
    }
    if (first < hours)
      first_flood[i] = first;
  }
  return reduce_max(highest);
}
