// tolerance: 1e-4
// A least-mean-squares filter that learns a short echo.
#include "harness.h"

enum { TAPS = 8, LEN = 128 };

static float input[TAPS + LEN] NOTE("scalar(range(-1, 1))");
static float wanted[LEN] NOTE("scalar(range(-1, 1))");
static float weights[TAPS] NOTE("target('weights') scalar(range(-2, 2) final)");

KERNEL kernel_adapt(void) {
    for (int n = 0; n < LEN; n++) {
        float estimate = 0;
        for (int k = 0; k < TAPS; k++)
            estimate += weights[k] * input[n + k];
        float step = 0.05F * (wanted[n] - estimate);
        for (int k = 0; k < TAPS; k++)
            weights[k] += step * input[n + k];
    }
}

int main(int argc, char **argv) {
    FILL(input, TAPS + LEN, noise());
    FILL(wanted, LEN, 0.6F * input[i + 2] - 0.3F * input[i + 5]);
    for (int r = repeats(argc, argv); r > 0; r--)
        kernel_adapt();
    PRINT(weights, TAPS);
}
