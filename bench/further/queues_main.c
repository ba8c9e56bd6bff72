#include "../harness.h"

void kernel(unsigned days, float closing, float service, float patience, const uint32_t *seed,
            const float *gap, float *mean_wait);

enum { DAYS = 1003 };
static uint32_t *seed;
static float *gap, *mean_wait;

static void call(void) {
    kernel(DAYS, 480.0f, 4.0f, 15.0f, seed, gap, mean_wait);
}

int main(int argc, char **argv) {
    seed = allocate(DAYS, sizeof *seed);
    for (int day = 0; day < DAYS; day++)
        seed[day] = random_u32() | 1;
    gap = random_floats(DAYS, 3.5, 6);
    mean_wait = allocate(DAYS, sizeof *mean_wait);
    return run(argc, argv, call,
               (struct result){'f', mean_wait, DAYS, .rel = 1e-3, .outliers = CHAOTIC});
}
