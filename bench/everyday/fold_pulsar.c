/* Radio astronomy: fold a time series at a pulsar's slowing period. */
#include "kernels.h"

#include <math.h>

void fold_pulsar(const float *power, int n, double interval, double frequency, double spin_down,
                 int bins, float *profile, int *hits) {
    for (int i = 0; i < n; i++) {
        double t = i * interval;
        double phase = t * (frequency + 0.5 * spin_down * t);
        int bin = (int)((phase - floor(phase)) * bins);
        profile[bin] += power[i];
        hits[bin]++;
    }
}
