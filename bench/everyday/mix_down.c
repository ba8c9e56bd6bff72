/* Software radio: shift a channel to baseband. */
#include "kernels.h"

#include <complex.h>

void mix_down(const float complex *restrict in, const float complex *restrict oscillator,
              float complex *restrict out, size_t n) {
    for (size_t i = 0; i < n; i++)
        out[i] = in[i] * conjf(oscillator[i]);
}
