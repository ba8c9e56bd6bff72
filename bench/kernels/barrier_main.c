#include "../harness.h"

void kernel(int paths, int days, float drift, float volatility, float barrier, const uint32_t *seed,
            float *payoff);

enum { PATHS = 4001, DAYS = 63 };
static uint32_t *seed;
static float *payoff;

static void call(void) {
    kernel(PATHS, DAYS, 0.0001f, 0.015f, 92.0f, seed, payoff);
}

int main(int argc, char **argv) {
    seed = (uint32_t *)random_bytes(4 * PATHS, 256);
    payoff = allocate(PATHS, sizeof *payoff);
    return run(argc, argv, call,
               (struct result){'f', payoff, PATHS, .abs = 2e-3, .outliers = CHAOTIC});
}
