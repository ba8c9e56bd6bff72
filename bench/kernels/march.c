/* Depth of a scene of repeated tori over a floor, by marching rays through a distance field.
 * Kind: a divergent inner loop with three exits, each with its own result. */
#include <math.h>

static inline float scene(float x, float y, float z) {
    float u = x - 4.0f * floorf(0.25f * x) - 2.0f, w = z - 4.0f * floorf(0.25f * z) - 2.0f;
    float ring = sqrtf(u * u + w * w) - 1.0f;
    float torus = sqrtf(ring * ring + y * y) - 0.35f, ground = y + 0.6f;
    return torus < ground ? torus : ground;
}

static inline float march(float dx, float dy, float dz, int limit) {
    float t = 0.0f;
    for (int step = 0; step < limit; step++) {
        float distance = scene(t * dx, 2.0f + t * dy, t * dz);
        if (distance < 0.002f * t)
            return t;
        t += distance;
        if (t > 40.0f)
            return -1.0f;
    }
    return -2.0f;
}

void kernel(int width, int height, int limit, float *restrict depth) {
    for (int y = 0; y < height; y++) {
#pragma omp simd
        for (int x = 0; x < width; x++) {
            float u = (x - 0.5f * width) / width, v = (0.2f * height - y) / width;
            float scale = 1.0f / sqrtf(u * u + v * v + 1.0f);
            depth[y * width + x] = march(u * scale, v * scale, scale, limit);
        }
    }
}
