// ISPC twin of skinning.c. The counter is uniform. In place of twelve gathers, each distinct bone
// of the gang is broadcast in turn, with a weight of zero for the other lanes. Whole gangs move
// vertices with shuffles.
struct Vec3 {
  float x, y, z;
};

struct Bone {
  float m[3][4];
};

static inline float dot(const uniform float row[4], const Vec3 &p) {
  return row[0] * p.x + row[1] * p.y + row[2] * p.z + row[3];
}

export void kernel(uniform int n, uniform int influences, const uniform Bone bones[],
                   const uniform int joint[], const uniform float weight[], uniform Vec3 rest[],
                   uniform Vec3 posed[]) {
  foreach (i = 0 ... n) {
    uniform bool whole = popcnt(lanemask()) == programCount;
    uniform int start = extract(i, 0);
    Vec3 p, sum = {0.0f, 0.0f, 0.0f};
    if (whole)
      aos_to_soa3(&rest[start].x, &p.x, &p.y, &p.z);
    else
      p = rest[i];
    for (uniform int k = 0; k < influences; k++) {
      float w = weight[k * n + i];
      int own = joint[k * n + i];
      uniform uint32 waiting = packmask(w != 0.0f);
      if (waiting == 0)
        break;
      while (waiting != 0) {
        uniform int j = joint[k * n + start + count_trailing_zeros(waiting)];
        float share = select(own == j, w, 0.0f);
        sum.x += share * dot(bones[j].m[0], p);
        sum.y += share * dot(bones[j].m[1], p);
        sum.z += share * dot(bones[j].m[2], p);
        waiting &= ~packmask(own == j);
      }
    }
    if (whole)
      soa_to_aos3(sum.x, sum.y, sum.z, &posed[start].x);
    else
      posed[i] = sum;
  }
}
