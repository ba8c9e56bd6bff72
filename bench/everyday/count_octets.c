/* Routers: a traffic gauge that sticks at its greatest value. */
#include "kernels.h"

uint32_t count_octets(uint32_t counter, const uint16_t *lengths, size_t packets) {
    for (size_t i = 0; i < packets; i++)
        counter = counter > UINT32_MAX - lengths[i] ? UINT32_MAX : counter + lengths[i];
    return counter;
}
