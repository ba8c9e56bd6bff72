/* How much each pixel of a grey picture is like a corner, by the Shi-Tomasi measure.
 * Kind: bytes in, floats out; a 2D window with clamped borders; integer sums, then sqrtf. */
#include <math.h>
#include <stdint.h>

static inline int clamp(int value, int low, int high) {
    return value < low ? low : value > high ? high : value;
}

static inline int pixel(const uint8_t *image, int width, int height, int x, int y) {
    return image[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
}

void kernel(int width, int height, int radius, int flat, const uint8_t *restrict image,
            float *restrict strength) {
    for (int y = 0; y < height; y++) {
#pragma omp simd
        for (int x = 0; x < width; x++) {
            int xx = 0, xy = 0, yy = 0;
            for (int v = y - radius; v <= y + radius; v++) {
                for (int u = x - radius; u <= x + radius; u++) {
                    int gx = pixel(image, width, height, u + 1, v) -
                             pixel(image, width, height, u - 1, v);
                    int gy = pixel(image, width, height, u, v + 1) -
                             pixel(image, width, height, u, v - 1);
                    xx += gx * gx;
                    xy += gx * gy;
                    yy += gy * gy;
                }
            }
            float smaller = 0.0f;
            if (xx + yy > flat) {
                float half_gap = 0.5f * (xx - yy);
                smaller = 0.5f * (xx + yy) - sqrtf(half_gap * half_gap + (float)xy * xy);
            }
            strength[y * width + x] = smaller;
        }
    }
}
