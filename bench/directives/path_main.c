#include "../harness.h"

void kernel(int n, const float *x, const float *y, float *travelled);

enum { N = 16001 };
static float *x, *y, *travelled;

static void call(void) {
    kernel(N, x, y, travelled);
}

int main(int argc, char **argv) {
    x = random_floats(N + 1, 0, 1);
    y = random_floats(N + 1, 0, 1);
    travelled = allocate(N, sizeof *travelled);
    return run(argc, argv, call, (struct result){'f', travelled, N, .rel = 1e-4});
}
