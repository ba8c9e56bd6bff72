// ISPC twin of bilateral.c, with ISPC's default (inlined) exp.
export void kernel(uniform int width, uniform int height, uniform int radius,
                   uniform float spatial, uniform float tonal, const uniform float source[],
                   uniform float blurred[]) {
  uniform int stride = width + 2 * radius;
  for (uniform int y = 0; y < height; y++) {
    const uniform float *uniform row = source + (y + radius) * stride + radius;
    foreach (x = 0 ... width) {
      float centre = row[x], sum = 0.0f, total = 0.0f;
      for (uniform int dy = -radius; dy <= radius; dy++) {
        for (uniform int dx = -radius; dx <= radius; dx++) {
          uniform int squared = dx * dx + dy * dy;
          if (squared <= radius * radius) {
            float pixel = row[dy * stride + dx + x];
            float contrast = pixel - centre;
            float weight = exp(-spatial * squared - tonal * contrast * contrast);
            sum += weight * pixel;
            total += weight;
          }
        }
      }
      blurred[y * width + x] = sum / total;
    }
  }
}
