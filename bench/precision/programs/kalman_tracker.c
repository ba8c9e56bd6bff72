// tolerance: 1e-4
// A Kalman filter for position and speed, with one division in each step.
#include "harness.h"

enum { STEPS = 100 };

static float measured[STEPS] NOTE("scalar(range(-20, 20))");
static float track[STEPS] NOTE("target('track') scalar()");

KERNEL kernel_track(void) {
    const float dt = 0.1F;
    NOTE("scalar(range(-30, 30) final)") float position = 0, speed = 0;
    NOTE("scalar(range(0, 4) final)") float p00 = 1, p11 = 1;
    NOTE("scalar(range(-4, 4) final)") float p01 = 0;
    for (int t = 0; t < STEPS; t++) {
        position += dt * speed;
        p00 += dt * (2 * p01 + dt * p11) + 0.001F;
        p01 += dt * p11;
        p11 += 0.01F;
        float inverse = 1 / (p00 + 0.25F);
        float k0 = p00 * inverse, k1 = p01 * inverse, surprise = measured[t] - position;
        position += k0 * surprise;
        speed += k1 * surprise;
        p11 -= k1 * p01;
        p01 -= k0 * p01;
        p00 -= k0 * p00;
        track[t] = position;
    }
}

int main(int argc, char **argv) {
    FILL(measured, STEPS, 0.15F * i + 0.5F * noise());
    for (int r = repeats(argc, argv); r > 0; r--)
        kernel_track();
    PRINT(track, STEPS);
}
