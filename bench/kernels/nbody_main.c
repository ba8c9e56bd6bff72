#include "../harness.h"

struct body {
    float x, y, z, mass;
};

void kernel(int n, float softening, const struct body *bodies, float *acceleration);

enum { N = 700 };
static struct body *bodies;
static float *acceleration;

static void call(void) {
    kernel(N, 0.01f, bodies, acceleration);
}

int main(int argc, char **argv) {
    bodies = (struct body *)random_floats(4 * N, 0.1, 5);
    acceleration = allocate(3 * N, sizeof *acceleration);
    return run(argc, argv, call,
               (struct result){'f', acceleration, 3 * N, .rel = 1e-4, .abs = 1e-3});
}
