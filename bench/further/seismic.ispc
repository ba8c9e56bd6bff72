// ISPC twin of seismic.c. The radius counter is uniform and the centre weight is hoisted, so every
// access is a plain vector load. Unrolling and walking pointers were no faster.
export void kernel(uniform int nx, uniform int ny, uniform int nz, uniform int radius,
                   const uniform float weight[], const uniform float courant[],
                   const uniform float previous[], const uniform float current[],
                   uniform float next[]) {
  uniform int plane = nx * ny;
  uniform float centre = 3.0f * weight[0];
  for (uniform int z = radius; z < nz - radius; z++) {
    for (uniform int y = radius; y < ny - radius; y++) {
      uniform int row = z * plane + y * nx;
      foreach (x = radius ... nx - radius) {
        int at = row + x;
        float laplacian = centre * current[at];
        for (uniform int r = 1; r <= radius; r++) {
          float along_x = current[at + r] + current[at - r];
          float along_y = current[at + r * nx] + current[at - r * nx];
          float along_z = current[at + r * plane] + current[at - r * plane];
          laplacian += weight[r] * (along_x + along_y + along_z);
        }
        next[at] = 2.0f * current[at] - previous[at] + courant[at] * courant[at] * laplacian;
      }
    }
  }
}
