// ISPC twin of lighting.c. Structs move by vector loads and stores, with transposes. A light that
// reaches no lane is skipped, and otherwise unlit lanes add zero. The last gang overlaps the one
// before, so there must be a gang's worth of points.
struct Vec3 {
  float x, y, z;
};

struct Surface {
  Vec3 position, normal;
  float albedo, gloss;
};

enum Kind { SUN, POINT, SPOT };

struct Light {
  Kind kind;
  Vec3 position, direction, colour;
  float range, cone;
};

static inline float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static inline Vec3 add(Vec3 a, Vec3 b) {
  Vec3 sum = {a.x + b.x, a.y + b.y, a.z + b.z};
  return sum;
}

static inline Vec3 scale(Vec3 a, float s) {
  Vec3 scaled = {a.x * s, a.y * s, a.z * s};
  return scaled;
}

static inline Surface load(const uniform Surface *uniform from) {
  uniform float *uniform words = (uniform float *uniform)from;
  float a[4], b[4];
  aos_to_soa4(words, &a[0], &a[1], &a[2], &a[3]);
  aos_to_soa4(words + 4 * programCount, &b[0], &b[1], &b[2], &b[3]);
  int even = 2 * programIndex, odd = 2 * programIndex + 1;
  Surface s = {{shuffle(a[0], b[0], even), shuffle(a[1], b[1], even), shuffle(a[2], b[2], even)},
               {shuffle(a[3], b[3], even), shuffle(a[0], b[0], odd), shuffle(a[1], b[1], odd)},
               shuffle(a[2], b[2], odd),
               shuffle(a[3], b[3], odd)};
  return s;
}

export void kernel(uniform int n, uniform int count, const uniform Light lights[],
                   const uniform Surface surfaces[], uniform Vec3 colour[]) {
  for (uniform int start = 0; start < n; start += programCount) {
    uniform int first = min(start, n - programCount);
    Surface s = load(surfaces + first);
    Vec3 back = scale(s.position, -1.0f);
    Vec3 view = scale(back, rsqrt(dot(back, back)));
    Vec3 sum = {0.0f, 0.0f, 0.0f};
    for (uniform int k = 0; k < count; k++) {
      const uniform Light *uniform light = &lights[k];
      Vec3 toward;
      float power = 1.0f;
      if (light->kind == SUN) {
        toward = scale(light->direction, -1.0f);
      } else {
        toward = add(light->position, back);
        float distance = sqrt(dot(toward, toward));
        if (all(distance >= light->range))
          continue;
        toward = scale(toward, 1.0f / distance);
        power = max(1.0f - distance / light->range, 0.0f);
        if (light->kind == SPOT)
          power *= (-dot(toward, light->direction) - light->cone) / (1.0f - light->cone);
      }
      float lit = max(dot(s.normal, toward), 0.0f) * max(power, 0.0f);
      if (!any(lit > 0.0f))
        continue;
      Vec3 halfway = add(toward, view);
      float aligned = dot(s.normal, halfway) * rsqrt(dot(halfway, halfway));
      float shine = select(aligned > 0.0f, exp(s.gloss * log(aligned)), 0.0f);
      sum = add(sum, scale(light->colour, lit * (s.albedo + shine)));
    }
    soa_to_aos3(sum.x, sum.y, sum.z, (uniform float *uniform)(colour + first));
  }
}
