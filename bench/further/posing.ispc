// ISPC twin of posing.c. The counter is uniform, and whole vectors of points are transposed
// rather than gathered and scattered. Neighbours mostly share a bone, so each distinct matrix
// is read once, as uniform values.
struct Matrix {
  float m[3][4];
};

static inline float apply(const uniform float row[4], float x, float y, float z) {
  return row[0] * x + row[1] * y + row[2] * z + row[3];
}

export void kernel(uniform int n, uniform int influences, const uniform Matrix pose[],
                   const uniform int bone[], const uniform float weight[], uniform float rest[],
                   uniform float moved[]) {
  foreach (v = 0 ... n) {
    uniform int first = extract(v, 0);
    uniform bool whole = first + programCount <= n;
    float x, y, z, sum_x = 0.0f, sum_y = 0.0f, sum_z = 0.0f;
    if (whole) {
      aos_to_soa3(&rest[3 * first], &x, &y, &z);
    } else {
      x = rest[3 * v];
      y = rest[3 * v + 1];
      z = rest[3 * v + 2];
    }
    for (uniform int k = 0; k < influences; k++) {
      int own_bone = bone[k * n + v];
      int weight_bits = intbits(weight[k * n + v]);
      uniform int left = lanemask();
      do {
        uniform int b = bone[k * n + first + count_trailing_zeros(left)];
        float w = floatbits(weight_bits & sign_extend(own_bone == b));
        left &= ~packmask(own_bone == b);
        sum_x += w * apply(pose[b].m[0], x, y, z);
        sum_y += w * apply(pose[b].m[1], x, y, z);
        sum_z += w * apply(pose[b].m[2], x, y, z);
      } while (left != 0);
    }
    if (whole) {
      soa_to_aos3(sum_x, sum_y, sum_z, &moved[3 * first]);
    } else {
      moved[3 * v] = sum_x;
      moved[3 * v + 1] = sum_y;
      moved[3 * v + 2] = sum_z;
    }
  }
}
