/* Inner loops that add into out[i], with no restrict and no directive. */
#include "kernels.h"

/* Audio: add an echoing room's response to a signal, which has `taps - 1` samples of history. */
void add_reverb(int n, const float *signal, int taps, const float *response, float *out) {
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < taps; k++) {
            out[i] += response[k] * signal[i + taps - 1 - k];
        }
    }
}

/* Radiotherapy: the dose at each point from implanted seeds. */
void seed_doses(int n, const double *x, const double *y, int seeds, const double *seed_x,
                const double *seed_y, const double *strength, double *dose) {
    for (int i = 0; i < n; i++) {
        dose[i] = 0;
        for (int k = 0; k < seeds; k++) {
            double dx = x[i] - seed_x[k], dy = y[i] - seed_y[k];
            dose[i] += strength[k] / (dx * dx + dy * dy + 0.01);
        }
    }
}

/* Manufacturing: how many of each part the orders need. */
void parts_needed(int parts, int products, const int *ordered, const int *uses, int *needed) {
    for (int i = 0; i < parts; i++) {
        needed[i] = 0;
        for (int k = 0; k < products; k++) {
            needed[i] += ordered[k] * uses[k * parts + i];
        }
    }
}
