/* An edge-preserving blur over a round window. The source has a border of `radius` pixels.
 * Kind: a test of the inner counters that all lanes agree on; a libm call (expf). */
#include <math.h>

void kernel(int width, int height, int radius, float spatial, float tonal,
            const float *restrict source, float *restrict blurred) {
    int stride = width + 2 * radius;
    for (int y = 0; y < height; y++) {
#pragma omp simd
        for (int x = 0; x < width; x++) {
            const float *centre = &source[(y + radius) * stride + x + radius];
            float sum = 0.0f, total = 0.0f;
            for (int dy = -radius; dy <= radius; dy++) {
                for (int dx = -radius; dx <= radius; dx++) {
                    int squared = dx * dx + dy * dy;
                    if (squared > radius * radius)
                        continue;
                    float pixel = centre[dy * stride + dx], contrast = pixel - *centre;
                    float weight = expf(-spatial * squared - tonal * contrast * contrast);
                    sum += weight * pixel;
                    total += weight;
                }
            }
            blurred[y * width + x] = sum / total;
        }
    }
}
