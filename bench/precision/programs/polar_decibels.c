// tolerance: 1e-5
// Radio samples to phase and power in decibels: atan2 and log10.
#include "harness.h"

enum { LEN = 64 };

NOTE("scalar(range(-1, 1))") static float in_phase[LEN], quadrature[LEN];
static float phase[LEN] NOTE("target('phase') scalar()");
static float power[LEN] NOTE("target('power') scalar()");

KERNEL kernel_polar(void) {
    for (int n = 0; n < LEN; n++) {
        float x = in_phase[n], y = quadrature[n];
        phase[n] = atan2f(y, x);
        power[n] = 10 * log10f(x * x + y * y + 0.001F);
    }
}

int main(int argc, char **argv) {
    FILL(in_phase, LEN, noise());
    FILL(quadrature, LEN, noise());
    for (int r = repeats(argc, argv); r > 0; r--)
        kernel_polar();
    PRINT(phase, LEN);
    PRINT(power, LEN);
}
