/* The principal stresses in every element of a loaded structure, by Jacobi rotations.
 * Kind: a loop until convergence over a small matrix; chains of divisions and square roots. */
#include <math.h>

#define MAX_SWEEPS 12

/* Turns the axes p and q so that the shear between them vanishes. */
static inline void rotate(float normal[3], float shear[3], int p, int q, int r) {
    if (shear[r] == 0.0f)
        return;
    float theta = (normal[q] - normal[p]) / (2.0f * shear[r]);
    float t = copysignf(1.0f, theta) / (fabsf(theta) + sqrtf(theta * theta + 1.0f));
    float c = 1.0f / sqrtf(t * t + 1.0f), s = t * c;
    normal[p] -= t * shear[r];
    normal[q] += t * shear[r];
    float rp = shear[q], rq = shear[p];
    shear[q] = c * rp - s * rq;
    shear[p] = s * rp + c * rq;
    shear[r] = 0.0f;
}

static inline float magnitude(const float v[3]) {
    return fabsf(v[0]) + fabsf(v[1]) + fabsf(v[2]);
}

/* The components are stored one after another, in the order xx, yy, zz, yz, xz, xy. */
void kernel(int n, const float *restrict tensor, float *restrict principal) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float normal[3], shear[3];
        for (int k = 0; k < 3; k++) {
            normal[k] = tensor[k * n + i];
            shear[k] = tensor[(k + 3) * n + i];
        }
        for (int sweep = 0; sweep < MAX_SWEEPS; sweep++) {
            if (magnitude(shear) <= 1e-6f * magnitude(normal))
                break;
            rotate(normal, shear, 0, 1, 2);
            rotate(normal, shear, 0, 2, 1);
            rotate(normal, shear, 1, 2, 0);
        }
        float high = fmaxf(normal[0], normal[1]), low = fminf(normal[0], normal[1]);
        principal[i] = fmaxf(high, normal[2]);
        principal[n + i] = fmaxf(low, fminf(high, normal[2]));
        principal[2 * n + i] = fminf(low, normal[2]);
    }
}
