#include "../harness.h"

void kernel(int n, const float *tensor, float *principal);

enum { N = 12007 };
static float *tensor, *principal;

static void call(void) {
    kernel(N, tensor, principal);
}

int main(int argc, char **argv) {
    tensor = random_floats(6 * N, -100, 100);
    /* Elements at a free surface are in plane stress, and need only one rotation. */
    for (int i = 0; i < N; i++)
        if (random_in(0, 1) < 0.15)
            tensor[2 * N + i] = tensor[3 * N + i] = tensor[4 * N + i] = 0;
    principal = allocate(3 * N, sizeof *principal);
    return run(argc, argv, call, (struct result){'f', principal, 3 * N, .rel = 1e-5, .abs = 3e-4});
}
