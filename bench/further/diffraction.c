/* The brightness of each X-ray reflection of a crystal, summed over the atoms of its unit cell.
 * Kind: libm calls (sinf, cosf, expf) in a uniform nest, whose inner bounds come from a table. */
#include <math.h>

#define TWO_PI 6.2831853f

/* The atoms of one element lie together. Their scattering falls off with angle as a Gaussian. */
struct species {
    int first, end;
    float electrons, falloff;
};

struct atom {
    float x, y, z, occupancy;
};

void kernel(int n, int kinds, const struct species *restrict species,
            const struct atom *restrict atoms, const int *restrict h, const int *restrict k,
            const int *restrict l, const float *restrict spacing, float *restrict intensity) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float angle_squared = 0.25f / (spacing[i] * spacing[i]), re = 0.0f, im = 0.0f;
        for (int s = 0; s < kinds; s++) {
            float form = species[s].electrons * expf(-species[s].falloff * angle_squared);
            for (int a = species[s].first; a < species[s].end; a++) {
                float phase = TWO_PI * (h[i] * atoms[a].x + k[i] * atoms[a].y + l[i] * atoms[a].z);
                re += form * atoms[a].occupancy * cosf(phase);
                im += form * atoms[a].occupancy * sinf(phase);
            }
        }
        intensity[i] = re * re + im * im;
    }
}
