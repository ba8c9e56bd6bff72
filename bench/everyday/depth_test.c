/* Embedded displays: draw a layer where it is nearer than what is there. */
#include "kernels.h"

void depth_test(int n, const uint16_t *depth, const uint16_t *colour, uint16_t *z_buffer,
                uint16_t *frame) {
    for (int x = 0; x < n; x++)
        if (depth[x] < z_buffer[x]) {
            z_buffer[x] = depth[x];
            frame[x] = colour[x];
        }
}
