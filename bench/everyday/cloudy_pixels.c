/* Remote sensing: how much of a classified scene is under cloud. */
#include "kernels.h"

enum { CLOUD_SHADOW = 3, CLOUD_LIKELY = 8, CLOUD_CERTAIN = 9 };

size_t cloudy_pixels(const uint8_t *classes, size_t n) {
    size_t cloudy = 0;
    for (size_t i = 0; i < n; i++)
        if (classes[i] == CLOUD_SHADOW || classes[i] == CLOUD_LIKELY || classes[i] == CLOUD_CERTAIN)
            cloudy++;
    return cloudy;
}
