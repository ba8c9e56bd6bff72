/* Audio: the levels that a spectrum analyser draws. Flags: -ffast-math */
#include "kernels.h"

#include <math.h>

void spectrum_decibels(const float *re, const float *im, int bins, float *decibels) {
    for (int k = 0; k < bins; k++)
        decibels[k] = 10 * log10f(re[k] * re[k] + im[k] * im[k] + 1e-12f);
}
