// ISPC twin of cells.c. All that depends on the row alone is uniform.
static inline float nearest_point(float u, uniform float v) {
  float cell_u = floor(u), least = 8.0f;
  uniform float cell_v = floor(v);
#pragma unroll 3
  for (uniform int dx = -1; dx <= 1; dx++) {
    uint32 across = (uint32)((int)cell_u + dx) * 0x8da6b343u;
    float left = dx - (u - cell_u);
#pragma unroll 3
    for (uniform int dy = -1; dy <= 1; dy++) {
      uint32 h = across ^ (uniform uint32)((uniform int)cell_v + dy) * 0xd8163841u;
      h = (h ^ h >> 15) * 0x2c1b3c6du;
      float x = (int)(h >> 16) * (1.0f / 65536.0f) + left;
      float y = (int)(h & 0xffff) * (1.0f / 65536.0f) + (dy - (v - cell_v));
      least = min(x * x + y * y, least);
    }
  }
  return sqrt(least);
}

export void kernel(uniform int width, uniform int height, uniform int octaves,
                   uniform float texture[]) {
  for (uniform int y = 0; y < height; y++) {
    foreach (x = 0 ... width) {
      float sum = 0.0f;
      uniform float frequency = 0.03125f, weight = 0.5f;
      for (uniform int octave = 0; octave < octaves; octave++) {
        sum += weight * nearest_point(x * frequency, y * frequency);
        frequency *= 2.0f;
        weight *= 0.5f;
      }
      texture[y * width + x] = sum;
    }
  }
}
