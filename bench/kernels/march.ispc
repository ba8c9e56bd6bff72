// ISPC twin of march.c. Finished lanes march on unmasked, so that no blend sits on the
// dependence chain; only the result is latched. The mask is an int.
static inline float scene(float x, float y, float z) {
  float u = x - 4.0f * floor(0.25f * x) - 2.0f, w = z - 4.0f * floor(0.25f * z) - 2.0f;
  float ring = sqrt(u * u + w * w) - 1.0f;
  return min(sqrt(ring * ring + y * y) - 0.35f, y + 0.6f);
}

static inline float march(float dx, float dy, float dz, uniform int limit) {
  float t = 0.0f, result = -2.0f;
  int going = -1;
  for (uniform int step = 0; step < limit; step++) {
    float distance = scene(t * dx, 2.0f + t * dy, t * dz);
    int hit = sign_extend(distance < 0.002f * t);
    float outcome = select(hit < 0, t, -1.0f);
    t += distance;
    int done = going & (hit | sign_extend(t > 40.0f));
    result = select(done < 0, outcome, result);
    going ^= done;
    if (!any(going < 0))
      break;
  }
  return result;
}

export void kernel(uniform int width, uniform int height, uniform int limit,
                   uniform float depth[]) {
  for (uniform int y = 0; y < height; y++) {
    uniform float v = (0.2f * height - y) / width;
    foreach (x = 0 ... width) {
      float u = (x - 0.5f * width) / width;
      float scale = 1.0f / sqrt(u * u + v * v + 1.0f);
      depth[y * width + x] = march(u * scale, v * scale, scale, limit);
    }
  }
}
