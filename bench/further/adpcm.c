/* Every channel of an interleaved recording, compressed to 4-bit adaptive differential codes.
 * Kind: 16-bit in, bytes out; a recurrence through two table lookups, with branches on the data. */
#include <stdint.h>

#define STEPS 89

static const int adaptation[8] = {-1, -1, -1, -1, 2, 4, 6, 8};

static inline int clamp(int value, int low, int high) {
    return value < low ? low : value > high ? high : value;
}

void kernel(int channels, int frames, const int *restrict step_size, const int16_t *restrict pcm,
            uint8_t *restrict codes) {
#pragma omp simd
    for (int c = 0; c < channels; c++) {
        int predicted = 0, index = 0;
        for (int t = 0; t < frames; t++) {
            int error = pcm[t * channels + c] - predicted;
            int code = 0;
            if (error < 0) {
                code = 8;
                error = -error;
            }
            int step = step_size[index], change = step >> 3;
            for (int bit = 4; bit != 0; bit >>= 1) {
                if (error >= step) {
                    code |= bit;
                    error -= step;
                    change += step;
                }
                step >>= 1;
            }
            predicted = clamp(code & 8 ? predicted - change : predicted + change, -32768, 32767);
            index = clamp(index + adaptation[code & 7], 0, STEPS - 1);
            codes[t * channels + c] = (uint8_t)code;
        }
    }
}
