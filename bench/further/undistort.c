/* A photograph with its lens's radial distortion taken out, resampled by Catmull-Rom cubics.
 * Kind: gathers from a 4 by 4 window with clamped borders; private arrays of weights; a continue.
 */
#include <math.h>

static inline int clamp(int value, int low, int high) {
    return value < low ? low : value > high ? high : value;
}

static inline void cubic_weights(float t, float weight[4]) {
    weight[0] = t * (-0.5f + t * (1.0f - 0.5f * t));
    weight[1] = 1.0f + t * t * (1.5f * t - 2.5f);
    weight[2] = t * (0.5f + t * (2.0f - 1.5f * t));
    weight[3] = 0.5f * t * t * (t - 1.0f);
}

/* Pixels that the camera did not see are left as they are. */
void kernel(int width, int height, float focal, float k1, float k2, const float *restrict source,
            float *restrict image) {
    float cx = 0.5f * (width - 1), cy = 0.5f * (height - 1), per_focal2 = 1.0f / (focal * focal);
    for (int y = 0; y < height; y++) {
#pragma omp simd
        for (int x = 0; x < width; x++) {
            float dx = x - cx, dy = y - cy, r2 = (dx * dx + dy * dy) * per_focal2;
            float stretch = 1.0f + r2 * (k1 + r2 * k2);
            float u = cx + dx * stretch, v = cy + dy * stretch;
            if (u < -0.5f || u > width - 0.5f || v < -0.5f || v > height - 0.5f)
                continue;
            float left = floorf(u), top = floorf(v), across[4], down[4];
            cubic_weights(u - left, across);
            cubic_weights(v - top, down);
            float sum = 0.0f;
            for (int j = 0; j < 4; j++) {
                int row = clamp((int)top + j - 1, 0, height - 1);
                float line = 0.0f;
                for (int i = 0; i < 4; i++)
                    line +=
                        across[i] * source[row * width + clamp((int)left + i - 1, 0, width - 1)];
                sum += down[j] * line;
            }
            image[y * width + x] = sum;
        }
    }
}
