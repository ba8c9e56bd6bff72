#include "../harness.h"

void kernel(int width, int height, int octaves, float *texture);

enum { WIDTH = 205, HEIGHT = 40, N = WIDTH * HEIGHT };
static float *texture;

static void call(void) {
    kernel(WIDTH, HEIGHT, 4, texture);
}

int main(int argc, char **argv) {
    texture = allocate(N, sizeof *texture);
    return run(argc, argv, call, (struct result){'f', texture, N, .abs = 2e-6});
}
