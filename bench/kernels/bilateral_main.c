#include "../harness.h"

void kernel(int width, int height, int radius, float spatial, float tonal, const float *source,
            float *blurred);

enum { WIDTH = 190, HEIGHT = 40, RADIUS = 3, N = WIDTH * HEIGHT };
static float *source, *blurred;

static void call(void) {
    kernel(WIDTH, HEIGHT, RADIUS, 0.12f, 12.0f, source, blurred);
}

int main(int argc, char **argv) {
    source = random_floats((WIDTH + 2 * RADIUS) * (HEIGHT + 2 * RADIUS), 0, 1);
    blurred = allocate(N, sizeof *blurred);
    return run(argc, argv, call, (struct result){'f', blurred, N, .rel = 2e-5});
}
