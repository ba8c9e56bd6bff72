// ISPC twin of culling.c. The counter and the planes are uniform, culled lanes run on, and the
// verdict is an int mask, so that nothing is blended or gathered.
struct Plane {
  float x, y, z, offset;
};

export void kernel(uniform int n, uniform int plane_count, const uniform Plane planes[],
                   const uniform float centre[], const uniform float half[],
                   uniform uint8 visible[]) {
  foreach (i = 0 ... n) {
    float x = centre[i], y = centre[n + i], z = centre[2 * n + i];
    float half_x = half[i], half_y = half[n + i], half_z = half[2 * n + i];
    int seen = -1;
    for (uniform int k = 0; k < plane_count; k++) {
      const uniform Plane *uniform p = &planes[k];
      float px = p->x, py = p->y, pz = p->z;
      float distance = px * x + py * y + pz * z + p->offset;
      float reach = abs(px) * half_x + abs(py) * half_y + abs(pz) * half_z;
      seen &= sign_extend(distance >= -reach);
      if (!any(seen < 0))
        break;
    }
    visible[i] = (uint8)(seen & 1);
  }
}
