/* A grey texture compressed to BC4: each 4 by 4 block becomes two ends and 3 bits a texel.
 * Kind: bytes in, 64-bit words out; short fixed loops that search a small private table. */
#include <stdint.h>
#include <stdlib.h>

void kernel(int blocks_wide, int blocks_high, const uint8_t *restrict image,
            uint64_t *restrict blocks) {
    int width = 4 * blocks_wide;
    for (int by = 0; by < blocks_high; by++) {
#pragma omp simd
        for (int bx = 0; bx < blocks_wide; bx++) {
            int texel[16], low = 255, high = 0;
            for (int y = 0; y < 4; y++) {
                for (int x = 0; x < 4; x++) {
                    int value = image[(4 * by + y) * width + 4 * bx + x];
                    texel[4 * y + x] = value;
                    if (value < low)
                        low = value;
                    if (value > high)
                        high = value;
                }
            }

            int level[8] = {high, low};
            for (int k = 1; k < 7; k++)
                level[k + 1] = ((7 - k) * high + k * low + 3) / 7;

            uint64_t block = high | low << 8;
            for (int t = 0; t < 16; t++) {
                int best = 0, best_error = abs(texel[t] - level[0]);
                for (int k = 1; k < 8; k++) {
                    int error = abs(texel[t] - level[k]);
                    if (error < best_error) {
                        best_error = error;
                        best = k;
                    }
                }
                block |= (uint64_t)best << (16 + 3 * t);
            }
            blocks[by * blocks_wide + bx] = block;
        }
    }
}
