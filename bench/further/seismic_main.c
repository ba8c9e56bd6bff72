#include "../harness.h"

void kernel(int nx, int ny, int nz, int radius, const float *weight, const float *courant,
            const float *previous, const float *current, float *next);

enum { NX = 157, NY = 53, NZ = 43, N = NX * NY * NZ, RADIUS = 4 };
static const float weight[RADIUS + 1] = {-205.0f / 72, 8.0f / 5, -1.0f / 5, 8.0f / 315,
                                         -1.0f / 560};
static float *courant, *previous, *current, *next;

static void call(void) {
    kernel(NX, NY, NZ, RADIUS, weight, courant, previous, current, next);
}

int main(int argc, char **argv) {
    courant = random_floats(N, 0.15, 0.4);
    previous = random_floats(N, -1, 1);
    current = random_floats(N, -1, 1);
    next = allocate(N, sizeof *next);
    memset(next, 0, N * sizeof *next); /* The kernel leaves the border alone. */
    return run(argc, argv, call, (struct result){'f', next, N, .rel = 1e-5, .abs = 3e-6});
}
