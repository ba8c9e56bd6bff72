#include "../harness.h"

void kernel(int n, int steps, float growth, const float *spot, const float *strike, const float *up,
            float *price);

enum { N = 509, STEPS = 60 };
static float *spot, *strike, *up, *price;

static void call(void) {
    kernel(N, STEPS, 1.0007f, spot, strike, up, price);
}

int main(int argc, char **argv) {
    spot = random_floats(N, 80, 120);
    strike = random_floats(N, 85, 115);
    up = random_floats(N, 1.02, 1.06);
    price = allocate(N, sizeof *price);
    return run(argc, argv, call, (struct result){'f', price, N, .rel = 3e-4, .abs = 1e-3});
}
