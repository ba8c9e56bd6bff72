// ISPC twin of triangles.c. Each batch of triangles is first turned into three planes apiece, which
// halves the work for a ray. There is no branch: the tests meet in one sign bit, and a miss becomes
// a large unsigned number. The last gang overlaps the one before.
#define BATCH 128

struct Vec {
  float x, y, z;
};

struct Ray {
  Vec origin, direction;
};

struct Triangle {
  Vec a, b, c;
};

static inline Vec subtract(Vec a, Vec b) {
  Vec r = {a.x - b.x, a.y - b.y, a.z - b.z};
  return r;
}

static inline Vec cross(Vec a, Vec b) {
  Vec r = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  return r;
}

static inline float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static inline void set_plane(uniform float plane[][BATCH], int k, Vec normal, float scale,
                             Vec through) {
  plane[0][k] = normal.x * scale;
  plane[1][k] = normal.y * scale;
  plane[2][k] = normal.z * scale;
  plane[3][k] = -dot(normal, through) * scale;
}

static inline float height(const uniform float plane[][BATCH], uniform int k, Vec p) {
  return plane[3][k] + plane[0][k] * p.x + plane[1][k] * p.y + plane[2][k] * p.z;
}

export void kernel(uniform int n, uniform int count, uniform float range,
                   const uniform Triangle mesh[], const uniform Ray rays[],
                   uniform float distance[]) {
  uniform float face[4][BATCH], u_plane[4][BATCH], v_plane[4][BATCH];
  foreach (i = 0 ... n)
    distance[i] = range;
  for (uniform int batch = 0; batch < count; batch += BATCH) {
    uniform int size = min(BATCH, count - batch);
    foreach (k = 0 ... size) {
      Triangle t = mesh[batch + k];
      Vec ab = subtract(t.b, t.a), ac = subtract(t.c, t.a);
      Vec normal = cross(ab, ac);
      float scale = 1.0f / dot(normal, normal);
      set_plane(face, k, normal, 1.0f, t.a);
      set_plane(u_plane, k, cross(ac, normal), scale, t.a);
      set_plane(v_plane, k, cross(normal, ab), scale, t.a);
    }
    for (uniform int block = 0; block < n; block += programCount) {
      uniform int first = min(block, n - programCount);
      Ray ray = rays[first + programIndex];
      Vec o = ray.origin, d = {-ray.direction.x, -ray.direction.y, -ray.direction.z};
      uint32 nearest = intbits(distance[first + programIndex]);
#pragma unroll 2
      for (uniform int k = 0; k < size; k++) {
        float determinant = face[0][k] * d.x + face[1][k] * d.y + face[2][k] * d.z;
        float t = height(face, k, o) / determinant;
        Vec p = {o.x - t * d.x, o.y - t * d.y, o.z - t * d.z};
        float u = height(u_plane, k, p), v = height(v_plane, k, p);
        uint32 miss = intbits(u) | intbits(v) | intbits(1.0f - u - v);
        nearest = min(nearest, intbits(t) | (miss & 0x80000000u));
      }
      distance[first + programIndex] = floatbits(nearest);
    }
  }
}
