/* A motor's speed loop, as a vendor might ship it: floats, and no annotation. */
#include "control.h"

typedef struct {
    float b0, b1, b2, a1, a2, z1, z2;
} Biquad;

static Biquad low_pass = {0.0675F, 0.1349F, 0.0675F, -1.1430F, 0.4128F, 0, 0};
static struct {
    float p, i, d, integral, last_error;
} pid = {0.9F, 5.5F, 0.35F, 0, 0};

static float filter(Biquad *f, float x) {
    float y = f->b0 * x + f->z1;
    f->z1 = f->b1 * x - f->a1 * y + f->z2;
    f->z2 = f->b2 * x - f->a2 * y;
    return y;
}

static float clamp(float x, float limit) {
    return x > limit ? limit : x < -limit ? -limit : x;
}

int control_step(int wanted_rpm, int encoder_counts, int supply_counts) {
    float error = wanted_rpm / 60.0F - filter(&low_pass, encoder_counts * 0.0125F);
    pid.integral = clamp(pid.integral + error * 0.01F, 8);
    float volts = pid.p * error + pid.i * pid.integral + pid.d * (error - pid.last_error);
    pid.last_error = error;
    return (int)(30000 * clamp(volts / (supply_counts * 0.004F), 1));
}
