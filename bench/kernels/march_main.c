#include "../harness.h"

void kernel(int width, int height, int limit, float *depth);

enum { WIDTH = 180, HEIGHT = 100, N = WIDTH * HEIGHT };
static float *depth;

static void call(void) {
    kernel(WIDTH, HEIGHT, 64, depth);
}

int main(int argc, char **argv) {
    depth = allocate(N, sizeof *depth);
    return run(argc, argv, call, (struct result){'f', depth, N, .rel = 1e-4, .outliers = CHAOTIC});
}
