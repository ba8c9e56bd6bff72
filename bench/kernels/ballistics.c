/* How far each shell flies through thinning air, stepped until it lands.
 * Kind: a divergent inner loop on random input, with a square root in its dependence chain. */
#include <math.h>

void kernel(int n, float step, const float *restrict forward, const float *restrict upward,
            const float *restrict drag, float *restrict range) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float x = 0.0f, y = 0.0f, vx = forward[i], vy = upward[i];
        do {
            float slowing = drag[i] * (1.0f - 1e-4f * y) * sqrtf(vx * vx + vy * vy);
            vx -= step * slowing * vx;
            vy -= step * (slowing * vy + 9.81f);
            x += step * vx;
            y += step * vy;
        } while (y > 0.0f);
        range[i] = x - y * vx / vy;
    }
}
