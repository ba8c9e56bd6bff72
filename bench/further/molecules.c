/* Lennard-Jones forces on the atoms of a liquid in a periodic box, from lists of neighbours.
 * Kind: double precision; trip counts that differ by lane; gathers of structs, and a cut-off. */
#include <math.h>

struct vec3 {
    double x, y, z;
};

/* The k-th neighbour of atom i is neighbour[k * n + i]. */
void kernel(int n, double box, double cutoff, const struct vec3 *restrict position,
            const int *restrict count, const int *restrict neighbour, struct vec3 *restrict force) {
    double per_box = 1.0 / box;
#pragma omp simd
    for (int i = 0; i < n; i++) {
        struct vec3 sum = {0.0, 0.0, 0.0};
        for (int k = 0; k < count[i]; k++) {
            int j = neighbour[k * n + i];
            double dx = position[i].x - position[j].x;
            double dy = position[i].y - position[j].y;
            double dz = position[i].z - position[j].z;
            dx -= box * rint(dx * per_box);
            dy -= box * rint(dy * per_box);
            dz -= box * rint(dz * per_box);
            double r2 = dx * dx + dy * dy + dz * dz;
            if (r2 < cutoff * cutoff) {
                double inverse2 = 1.0 / r2, inverse6 = inverse2 * inverse2 * inverse2;
                double strength = 48.0 * inverse6 * (inverse6 - 0.5) * inverse2;
                sum.x += strength * dx;
                sum.y += strength * dy;
                sum.z += strength * dz;
            }
        }
        force[i] = sum;
    }
}
