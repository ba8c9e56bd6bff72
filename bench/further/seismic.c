/* One time step of a sound wave through rock, by finite differences of high order in a 3D grid.
 * Kind: a wide stencil with a short uniform inner loop; little arithmetic for each load. */

void kernel(int nx, int ny, int nz, int radius, const float *restrict weight,
            const float *restrict courant, const float *restrict previous,
            const float *restrict current, float *restrict next) {
    int plane = nx * ny;
    for (int z = radius; z < nz - radius; z++) {
        for (int y = radius; y < ny - radius; y++) {
#pragma omp simd
            for (int x = radius; x < nx - radius; x++) {
                int at = z * plane + y * nx + x;
                float laplacian = 3.0f * weight[0] * current[at];
                for (int r = 1; r <= radius; r++) {
                    float along_x = current[at + r] + current[at - r];
                    float along_y = current[at + r * nx] + current[at - r * nx];
                    float along_z = current[at + r * plane] + current[at - r * plane];
                    laplacian += weight[r] * (along_x + along_y + along_z);
                }
                next[at] =
                    2.0f * current[at] - previous[at] + courant[at] * courant[at] * laplacian;
            }
        }
    }
}
