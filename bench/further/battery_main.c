#include "../harness.h"

void kernel(int n, int steps, float step, float relaxation, const float *curve, const float *power,
            const float *capacity, const float *resistance, const float *start, float *left);

enum { N = 503, STEPS = 300, SEGMENTS = 32 };
static float curve[SEGMENTS + 1], power[STEPS], *capacity, *resistance, *start, *left;

static void call(void) {
    kernel(N, STEPS, 5.0f, 0.15f, curve, power, capacity, resistance, start, left);
}

int main(int argc, char **argv) {
    for (int k = 0; k <= SEGMENTS; k++) {
        double charge = (double)k / SEGMENTS;
        curve[k] = 3.45 + 0.4 * charge + 0.33 * charge * charge - 0.5 * exp(-18 * charge);
    }
    for (int t = 0; t < STEPS; t++)
        power[t] = 7 + 12 * sin(0.21 * t) + random_in(-4, 4);
    capacity = random_floats(N, 9000, 12500);
    resistance = random_floats(N, 0.02, 0.06);
    start = random_floats(N, 0.25, 1);
    left = allocate(N, sizeof *left);
    return run(argc, argv, call, (struct result){'f', left, N, .abs = 2e-5});
}
