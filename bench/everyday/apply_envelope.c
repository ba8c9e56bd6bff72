/* Hearing aids: a gain for each sample, in Q15. */
#include "kernels.h"

static inline int16_t saturate(int32_t x) {
    if (x > INT16_MAX)
        return INT16_MAX;
    if (x < INT16_MIN)
        return INT16_MIN;
    return (int16_t)x;
}

void apply_envelope(const int16_t *in, const int16_t *gain, int16_t *out, int n) {
    for (int i = 0; i < n; i++)
        out[i] = saturate(((int32_t)in[i] * gain[i] + (1 << 14)) >> 15);
}
