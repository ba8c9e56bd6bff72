#include <math.h>

float gains[4] __attribute__((annotate("scalar(range(0, 2))"))) = {0.5F, 1, 1.5F, 2};
static float state __attribute__((annotate("scalar(range(-4, 4) final)")));

float smooth(const float *x __attribute__((annotate("scalar(range(-1, 1))"))), int which) {
    float y __attribute__((annotate("target('y') scalar()"))) =
        gains[which & 3] * x[0] + sinf(x[1]) / (2 + x[0]);
    state = 0.25F * state + 0.5F * y;
    return state + sqrtf(fabsf(y)) + expf(y) + logf(4 + y) + atan2f(y, 2) * cosf(y);
}
