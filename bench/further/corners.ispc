// ISPC twin of corners.c. Rows are clamped uniformly, and at the sides a shuffle clamps the
// columns, so nothing is gathered. The last gang overlaps the one before, so there must be a gang's
// worth of columns.
static inline int load(const uniform uint8 *uniform row, uniform int width, uniform int x,
                       uniform bool inside) {
  if (inside)
    return (row + x)[programIndex];
  uniform int from = clamp(x, 0, width - programCount);
  return shuffle((int)(row + from)[programIndex], clamp(x + programIndex, 0, width - 1) - from);
}

static inline float measure(uniform int width, uniform int height, uniform int radius,
                            uniform int flat, const uniform uint8 image[], uniform int x,
                            uniform int y, uniform bool inside) {
  int xx = 0, xy = 0, yy = 0;
  for (uniform int v = y - radius; v <= y + radius; v++) {
    const uniform uint8 *uniform above = image + clamp(v - 1, 0, height - 1) * width;
    const uniform uint8 *uniform row = image + clamp(v, 0, height - 1) * width;
    const uniform uint8 *uniform below = image + clamp(v + 1, 0, height - 1) * width;
    int left = load(row, width, x - radius - 1, inside),
        here = load(row, width, x - radius, inside);
    for (uniform int u = x - radius; u <= x + radius; u++) {
      int gy = load(below, width, u, inside) - load(above, width, u, inside);
      int right = load(row, width, u + 1, inside);
      int gx = right - left;
      left = here;
      here = right;
      xx += gx * gx;
      xy += gx * gy;
      yy += gy * gy;
    }
  }
  float half_gap = 0.5f * (xx - yy);
  float smaller = 0.5f * (xx + yy) - sqrt(half_gap * half_gap + (float)xy * xy);
  return select(xx + yy > flat, smaller, 0.0f);
}

export void kernel(uniform int width, uniform int height, uniform int radius, uniform int flat,
                   const uniform uint8 image[], uniform float strength[]) {
  for (uniform int y = 0; y < height; y++) {
    for (uniform int start = 0; start < width; start += programCount) {
      uniform int x = min(start, width - programCount);
      uniform float *uniform to = strength + y * width + x;
      if (x > radius && x + programCount + radius < width)
        to[programIndex] = measure(width, height, radius, flat, image, x, y, true);
      else
        to[programIndex] = measure(width, height, radius, flat, image, x, y, false);
    }
  }
}
