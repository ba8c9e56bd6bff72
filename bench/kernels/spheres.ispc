// ISPC twin of spheres.c. A sphere that every lane misses costs no square root, and the shadow
// loop keeps a uniform counter and an int mask.
#define FAR 1e30f

struct Sphere {
  float x, y, z, radius;
};

export void kernel(uniform int width, uniform int height, uniform int count,
                   const uniform Sphere spheres[], uniform float image[]) {
  const uniform float lx = 0.48f, ly = 0.64f, lz = -0.6f;
  for (uniform int y = 0; y < height; y++) {
    uniform float v = (y - 0.5f * height) / width;
    foreach (x = 0 ... width) {
      float u = (x - 0.5f * width) / width;
      float scale = 1.0f / sqrt(u * u + v * v + 1.0f);
      float rx = u * scale, ry = v * scale, rz = scale;
      float nearest = FAR;
      int hit = -1;
      for (uniform int k = 0; k < count; k++) {
        const uniform Sphere s = spheres[k];
        float along = s.x * rx + s.y * ry + s.z * rz;
        float discriminant =
            along * along - (s.x * s.x + s.y * s.y + s.z * s.z - s.radius * s.radius);
        if (!all((int)intbits(discriminant) < 0)) {
          float t = along - sqrt(discriminant); // NaN on a miss, which fails the next test.
          t = select(t > 0.01f, t, FAR);
          bool closer = t < nearest;
          nearest = select(closer, t, nearest);
          hit = select(closer, k, hit);
        }
      }
      float shade = 0.0f;
      if (any(hit >= 0)) {
        int h = max(hit, 0);
        float px = nearest * rx, py = nearest * ry, pz = nearest * rz;
        float diffuse =
            ((px - spheres[h].x) * lx + (py - spheres[h].y) * ly + (pz - spheres[h].z) * lz) /
            spheres[h].radius;
        int lit = sign_extend(and(hit >= 0, diffuse > 0.0f));
        if (any(lit < 0)) {
          for (uniform int k = 0; k < count; k++) {
            const uniform Sphere s = spheres[k];
            float cx = s.x - px, cy = s.y - py, cz = s.z - pz;
            float along = cx * lx + cy * ly + cz * lz;
            float discriminant =
                along * along - (cx * cx + cy * cy + cz * cz) + s.radius * s.radius;
            if (any((lit & sign_extend(discriminant > 0.0f)) < 0)) {
              lit &= ~sign_extend(along - sqrt(discriminant) > 0.01f);
              if (!any(lit < 0))
                break;
            }
          }
        }
        shade = select(hit >= 0, 0.1f + select(lit < 0, 0.9f * diffuse, 0.0f), 0.0f);
      }
      image[y * width + x] = shade;
    }
  }
}
