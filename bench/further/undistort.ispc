// ISPC twin of undistort.c. Where a gang's windows lie close together, each row is read with two
// vector loads and shuffled. Elsewhere pixels are loaded lane by lane, which beats a gather.
static inline void cubic_weights(float t, float weight[4]) {
  weight[0] = t * (-0.5f + t * (1.0f - 0.5f * t));
  weight[1] = 1.0f + t * t * (1.5f * t - 2.5f);
  weight[2] = t * (0.5f + t * (2.0f - 1.5f * t));
  weight[3] = 0.5f * t * t * (t - 1.0f);
}

static inline float load(const uniform float source[], int at) {
  float value;
#pragma unroll
  for (uniform int lane = 0; lane < programCount; lane++)
    value = insert(value, lane, source[(uniform uint32)extract(at, lane)]);
  return value;
}

export void kernel(uniform int width, uniform int height, uniform float focal, uniform float k1,
                   uniform float k2, const uniform float source[], uniform float image[]) {
  uniform float cx = 0.5f * (width - 1), cy = 0.5f * (height - 1);
  uniform float per_focal2 = 1.0f / (focal * focal);
  for (uniform int y = 0; y < height; y++) {
    foreach (x = 0 ... width) {
      float dx = x - cx, dy = y - cy;
      float r2 = (dx * dx + dy * dy) * per_focal2;
      float stretch = 1.0f + r2 * (k1 + r2 * k2);
      float u = cx + dx * stretch, v = cy + dy * stretch;
      bool seen = (u >= -0.5f) & (u <= width - 0.5f) & (v >= -0.5f) & (v <= height - 0.5f);
      if (!any(seen))
        continue;
      float sum;
      unmasked {
        float left = floor(u), top = floor(v), across[4], down[4];
        cubic_weights(u - left, across);
        cubic_weights(v - top, down);
        int column = (int)left - 1, row = (int)top - 1;
        sum = 0.0f;
        uniform int first = min(extract(column, 0), width - programCount - 8);
        uniform int upper = reduce_min(row);
        int offset = column - first;
        if (first >= 0 && all((offset >= 0) & (offset < programCount + 5) & (row <= upper + 1))) {
          float previous;
#pragma unroll
          for (uniform int j = 0; j < 5; j++) {
            const uniform float *uniform from =
                source + clamp(upper + j, 0, height - 1) * width + first;
            float low = from[programIndex], high = (from + 8)[programIndex], line = 0.0f;
#pragma unroll
            for (uniform int i = 0; i < 4; i++)
              line += across[i] * select(offset + i < 8,
                                         shuffle(low, (offset + i) & (programCount - 1)),
                                         shuffle(high, (offset + i - 8) & (programCount - 1)));
            if (j > 0)
              sum += down[j - 1] * select(row == upper, previous, line);
            previous = line;
          }
        } else {
#pragma unroll
          for (uniform int j = 0; j < 4; j++) {
            int at = clamp(row + j, 0, height - 1) * width;
            float line = 0.0f;
#pragma unroll
            for (uniform int i = 0; i < 4; i++)
              line += across[i] * load(source, at + clamp(column + i, 0, width - 1));
            sum += down[j] * line;
          }
        }
      }
      if (seen)
        image[y * width + x] = sum;
    }
  }
}
