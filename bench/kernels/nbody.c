/* Gravitational acceleration of every body by all the others.
 * Kind: uniform inner loop with sums, a square root and a test that differs by lane. */
#include <math.h>

struct body {
    float x, y, z, mass;
};

void kernel(int n, float softening, const struct body *restrict bodies,
            float *restrict acceleration) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float ax = 0.0f, ay = 0.0f, az = 0.0f;
        for (int j = 0; j < n; j++) {
            if (j == i)
                continue;
            float dx = bodies[j].x - bodies[i].x;
            float dy = bodies[j].y - bodies[i].y;
            float dz = bodies[j].z - bodies[i].z;
            float squared = dx * dx + dy * dy + dz * dz + softening;
            float pull = bodies[j].mass / (squared * sqrtf(squared));
            ax += pull * dx;
            ay += pull * dy;
            az += pull * dz;
        }
        acceleration[3 * i] = ax;
        acceleration[3 * i + 1] = ay;
        acceleration[3 * i + 2] = az;
    }
}
