// ISPC twin of horizon.c. The loads are unmasked, since every row has its margin. The mask is an
// int, and the distance is counted from it.
export void kernel(uniform int width, uniform int height, uniform int reach, uniform float rise,
                   const uniform float ground[], uniform int ridge[]) {
  for (uniform int y = 0; y < height; y++) {
    const uniform float *uniform row = ground + y * (reach + width) + reach;
    foreach (x = 0 ... width) {
      float ray = row[x];
      int lit = -1, steps = 1;
      for (uniform int k = 1; k <= reach; k++) {
        ray += rise;
        lit &= sign_extend(row[x - k] <= ray);
        if (!any(lit < 0))
          break;
        steps -= lit;
      }
      ridge[y * width + x] = steps & ~lit;
    }
  }
}
