/* Depth from two cameras: for each pixel, the shift at which small windows match best.
 * Kind: 8- and 16-bit integers; a uniform nest three loops deep. */
#include <stdint.h>
#include <stdlib.h>

void kernel(int width, int height, int stride, int shifts, int window, const uint8_t *restrict left,
            const uint8_t *restrict right, uint8_t *restrict disparity) {
    for (int y = 0; y < height; y++) {
#pragma omp simd
        for (int x = 0; x < width; x++) {
            uint16_t least = UINT16_MAX;
            uint8_t best = 0;
            for (int shift = 0; shift < shifts; shift++) {
                uint16_t cost = 0;
                for (int dy = 0; dy < window; dy++) {
                    for (int dx = 0; dx < window; dx++) {
                        int at = (y + dy) * stride + x + dx;
                        cost += abs(left[at + shift] - right[at]);
                    }
                }
                if (cost < least) {
                    least = cost;
                    best = shift;
                }
            }
            disparity[y * width + x] = best;
        }
    }
}
