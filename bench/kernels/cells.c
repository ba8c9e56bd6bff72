/* A cellular texture: each pixel's distance to the nearest of the points scattered on a grid.
 * Kind: integer hashing and conversions; short inner loops of fixed length, in a uniform one. */
#include <math.h>
#include <stdint.h>

static inline uint32_t hash(int x, int y) {
    uint32_t h = (uint32_t)x * 0x8da6b343u ^ (uint32_t)y * 0xd8163841u;
    return (h ^ h >> 15) * 0x2c1b3c6du;
}

static inline float nearest_point(float u, float v) {
    float cell_u = floorf(u), cell_v = floorf(v), least = 8.0f;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            uint32_t h = hash((int)cell_u + dx, (int)cell_v + dy);
            float x = dx + (int)(h >> 16) / 65536.0f - (u - cell_u);
            float y = dy + (int)(h & 0xffff) / 65536.0f - (v - cell_v);
            if (x * x + y * y < least)
                least = x * x + y * y;
        }
    }
    return sqrtf(least);
}

void kernel(int width, int height, int octaves, float *restrict texture) {
    for (int y = 0; y < height; y++) {
#pragma omp simd
        for (int x = 0; x < width; x++) {
            float sum = 0.0f, frequency = 0.03125f, weight = 0.5f;
            for (int octave = 0; octave < octaves; octave++) {
                sum += weight * nearest_point(x * frequency, y * frequency);
                frequency *= 2.0f;
                weight *= 0.5f;
            }
            texture[y * width + x] = sum;
        }
    }
}
