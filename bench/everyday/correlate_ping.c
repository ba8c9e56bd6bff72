/* Sonar: a matched filter on 16-bit samples, with a wide accumulator. */
#include "kernels.h"

void correlate_ping(const int16_t *echo, int lags, const int16_t *ping, int length, int32_t *out) {
    for (int lag = 0; lag < lags; lag++) {
        int64_t sum = 0;
        for (int k = 0; k < length; k++)
            sum += (int32_t)echo[lag + k] * ping[k];
        out[lag] = (int32_t)(sum >> 15);
    }
}
