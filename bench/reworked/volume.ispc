// ISPC twin of volume.c. Each square of four voxels is first packed into a word, so a sample is two
// unmasked gathers in place of eight, and a test on those words skips the arithmetic where every
// lane is in air. Masks are sign bits, and a row's last gang overlaps the one before.
#define AIR 40
#define ABOVE_AIR ((127 - AIR) * 0x01010101) // Carries a denser voxel into its top bit.

static inline float lerp(float a, float b, float share) { return a + share * (b - a); }

static inline float bilinear(uint32 w, float fx, float fy) {
  return lerp(lerp((int)(w & 255), (int)(w >> 8 & 255), fx),
              lerp((int)(w >> 16 & 255), (int)(w >> 24), fx), fy);
}

export void kernel(uniform int width, uniform int height, uniform int side,
                   const uniform uint8 voxels[], uniform float image[]) {
  uniform float edge = side - 1;
  uniform int count = side * side * side - side - 1;
  uniform uint32 *uniform front = uniform new uniform uint32[count];
  const uniform uint32 *uniform back = front + side * side;
  foreach (i = 0 ... count)
    front[i] = (uint32)voxels[i] | (uint32)voxels[i + 1] << 8 | (uint32)voxels[i + side] << 16 |
               (uint32)voxels[i + side + 1] << 24;
  for (uniform int row = 0; row < height; row++) {
    uniform float v = (row + 0.5f) / height - 0.5f;
    for (uniform int start = 0; start < width; start += programCount) {
      uniform int first = min(start, width - programCount);
      float u = (first + programIndex + 0.5f) / width - 0.5f;
      float scale = 1.0f / sqrt(u * u + v * v + 4.0f);
      float dx = u * scale, dy = v * scale, dz = 2.0f * scale;
      float x = (u + 0.5f) * edge, y = (v + 0.5f) * edge, z = 0.0f;
      float light = 0.0f, clarity = 1.0f;
      while (true) {
        // As unsigned bits, a negative coordinate is a large one.
        uint32 furthest = max(max(intbits(x), intbits(y)), intbits(z));
        int inside = (int)min(furthest, intbits(edge)) - (int)intbits(edge);
        int live = inside & (int)intbits(0.02f - clarity);
        if (!any(live < 0))
          break;
        int ix = (int)x, iy = (int)y, iz = (int)z;
        float fx = x - ix, fy = y - iy, fz = z - iz;
        int at = min((uint32)((iz * side + iy) * side + ix), (uint32)(count - side * side - 1));
        uint32 near = front[at], far = back[at];
        uint32 dense = near | far | (near + ABOVE_AIR) | (far + ABOVE_AIR);
        if (any((dense & 0x80808080u) != 0)) {
          float density = lerp(bilinear(near, fx, fy), bilinear(far, fx, fy), fz);
          float alpha = max(density * 0.003f - AIR * 0.003f, 0.0f);
          float absorbed = floatbits(intbits(clarity * alpha) & (live >> 31));
          light += absorbed * density;
          clarity -= absorbed;
        }
        x += dx;
        y += dy;
        z += dz;
      }
      image[row * width + first + programIndex] = light;
    }
  }
  delete[] front;
}
