/* A 3 by 3 median filter of a 16-bit depth image. The window is cut short at the borders.
 * Kind: a stencil with boundary tests; an insertion sort in a small private array. */
#include <stdint.h>

void kernel(int width, int height, const uint16_t *restrict depth, uint16_t *restrict filtered) {
    for (int y = 0; y < height; y++) {
#pragma omp simd
        for (int x = 0; x < width; x++) {
            uint16_t window[9];
            int count = 0;
            for (int row = y - 1; row <= y + 1; row++) {
                for (int column = x - 1; column <= x + 1; column++) {
                    if (row < 0 || row >= height || column < 0 || column >= width)
                        continue;
                    uint16_t value = depth[row * width + column];
                    int at = count++;
                    while (at > 0 && window[at - 1] > value) {
                        window[at] = window[at - 1];
                        at--;
                    }
                    window[at] = value;
                }
            }
            filtered[y * width + x] = window[count / 2];
        }
    }
}
