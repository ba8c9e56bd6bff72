// ISPC twin of polygon.c. The slope is uniform, the tests that vary are int masks,
// and each corner is compared once.
export void kernel(uniform int n, uniform int corners, const uniform float corner_x[],
                   const uniform float corner_y[], const uniform float x[],
                   const uniform float y[], uniform int inside[]) {
  foreach (i = 0 ... n) {
    float px = x[i], py = y[i];
    int odd = 0;
    uniform float x0 = corner_x[corners - 1], y0 = corner_y[corners - 1];
    int was = sign_extend(y0 > py);
    for (uniform int k = 0; k < corners; k++) {
      uniform float x1 = corner_x[k], y1 = corner_y[k];
      if (y0 != y1) {
        uniform float slope = (x1 - x0) / (y1 - y0);
        int below = sign_extend(y1 > py);
        int spans = was ^ below;
        was = below;
        odd ^= spans & sign_extend(px < x0 + slope * (py - y0));
      }
      x0 = x1;
      y0 = y1;
    }
    inside[i] = odd & 1;
  }
}
