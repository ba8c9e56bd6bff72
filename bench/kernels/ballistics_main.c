#include "../harness.h"

void kernel(int n, float step, const float *forward, const float *upward, const float *drag,
            float *range);

enum { N = 3001 };
static float *forward, *upward, *drag, *range;

static void call(void) {
    kernel(N, 0.25f, forward, upward, drag, range);
}

int main(int argc, char **argv) {
    forward = random_floats(N, 50, 300);
    upward = random_floats(N, 20, 250);
    drag = random_floats(N, 1e-4, 8e-4);
    range = allocate(N, sizeof *range);
    return run(argc, argv, call, (struct result){'f', range, N, .rel = 1e-3});
}
