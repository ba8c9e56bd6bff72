// ISPC twin of molecules.c. The counter is uniform, so the lists are read with vector loads, and a
// lane past the end of its list runs on with atom 0. Integer masks for that and for the cut-off
// zero the force, so no sum is blended. Positions are loaded lane by lane in place of gathers.
struct Vec3 {
  double x, y, z;
};

export void kernel(uniform int n, uniform double box, uniform double cutoff,
                   const uniform Vec3 position[], const uniform int count[],
                   const uniform int neighbour[], uniform Vec3 force[]) {
  uniform double per_box = 1.0d / box, cutoff2 = cutoff * cutoff;
  foreach (i = 0 ... n) {
    Vec3 own = position[i], sum = {0.0d, 0.0d, 0.0d};
    int own_count = count[i];
    uniform int most = reduce_max(own_count);
    for (uniform int k = 0; k < most; k++) {
      int listed = (k - own_count) >> 31;
      int j = select(k < own_count, neighbour[k * n + i], 0);
      Vec3 other;
#pragma unroll
      for (uniform int lane = 0; lane < programCount; lane++) {
        uniform uint32 index = lanemask() >> lane & 1 ? extract(j, lane) : 0;
        const uniform Vec3 *uniform atom = position + index;
        other.x = insert(other.x, lane, atom->x);
        other.y = insert(other.y, lane, atom->y);
        other.z = insert(other.z, lane, atom->z);
      }
      double dx = own.x - other.x, dy = own.y - other.y, dz = own.z - other.z;
      dx -= box * round(dx * per_box);
      dy -= box * round(dy * per_box);
      dz -= box * round(dz * per_box);
      double r2 = dx * dx + dy * dy + dz * dz;
      double inverse2 = 1.0d / r2;
      double inverse6 = inverse2 * inverse2 * inverse2;
      double strength = 48.0d * inverse6 * (inverse6 - 0.5d) * inverse2;
      strength = doublebits(intbits(strength) & (int64)listed & (int64)intbits(r2 - cutoff2) >> 63);
      sum.x += strength * dx;
      sum.y += strength * dy;
      sum.z += strength * dz;
    }
    force[i] = sum;
  }
}
