/* Photography: the histogram that automatic exposure works from. */
#include "kernels.h"

#include <string.h>

void luma_histogram(const uint8_t *rgb, size_t pixels, uint32_t histogram[256]) {
    memset(histogram, 0, 256 * sizeof *histogram);
    for (size_t i = 0; i < pixels; i++) {
        int luma = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2] + 128) >> 8;
        histogram[luma]++;
    }
}
