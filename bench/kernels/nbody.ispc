// ISPC twin of nbody.c. A body's pull on itself adds zeros, so the test is left out.
struct Body {
  float x, y, z, mass;
};

export void kernel(uniform int n, uniform float softening, const uniform Body bodies[],
                   uniform float acceleration[]) {
  foreach (i = 0 ... n) {
    float x = bodies[i].x, y = bodies[i].y, z = bodies[i].z;
    float ax = 0.0f, ay = 0.0f, az = 0.0f;
    for (uniform int j = 0; j < n; j++) {
      float dx = bodies[j].x - x, dy = bodies[j].y - y, dz = bodies[j].z - z;
      float squared = dx * dx + dy * dy + dz * dz + softening;
      float pull = bodies[j].mass / (squared * sqrt(squared));
      ax += pull * dx;
      ay += pull * dy;
      az += pull * dz;
    }
    acceleration[3 * i] = ax;
    acceleration[3 * i + 1] = ay;
    acceleration[3 * i + 2] = az;
  }
}
