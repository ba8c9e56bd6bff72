#include "../harness.h"

void kernel(int n, int collisions, const uint32_t *seed, const float *initial, float *final);

enum { N = 5003, COLLISIONS = 8 };
static uint32_t *seed;
static float *initial, *final;

static void call(void) {
    kernel(N, COLLISIONS, seed, initial, final);
}

int main(int argc, char **argv) {
    seed = allocate(N, sizeof *seed);
    for (int i = 0; i < N; i++)
        seed[i] = random_u32() | 1;
    initial = random_floats(N, 0.2, 3);
    final = allocate(N, sizeof *final);
    return run(argc, argv, call, (struct result){'f', final, N, .rel = 1e-5, .outliers = CHAOTIC});
}
