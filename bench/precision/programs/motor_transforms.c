// tolerance: 1e-5
// Field-oriented motor control: the Clarke and Park transforms, and back.
#include "harness.h"

enum { STEPS = 64 };

NOTE("scalar(range(-10, 10))") static float phase_a[STEPS], phase_b[STEPS];
static float angle[STEPS] NOTE("scalar(range(-3.2, 3.2))");
static float volts[2 * STEPS] NOTE("target('volts') scalar()");

KERNEL kernel_control(void) {
    for (int t = 0; t < STEPS; t++) {
        float alpha = phase_a[t], beta = (phase_a[t] + 2 * phase_b[t]) * 0.57735027F;
        float s = sinf(angle[t]), c = cosf(angle[t]);
        float direct = -0.8F * (alpha * c + beta * s);
        float quadrature = 0.8F * (5 - (beta * c - alpha * s));
        volts[2 * t] = direct * c - quadrature * s;
        volts[2 * t + 1] = direct * s + quadrature * c;
    }
}

int main(int argc, char **argv) {
    FILL(phase_a, STEPS, 10 * noise());
    FILL(phase_b, STEPS, 10 * noise());
    FILL(angle, STEPS, 3.14F * noise());
    for (int r = repeats(argc, argv); r > 0; r--)
        kernel_control();
    PRINT(volts, 2 * STEPS);
}
