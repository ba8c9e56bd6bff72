#include "../harness.h"

void kernel(int width, int height, const uint16_t *depth, uint16_t *filtered);

enum { WIDTH = 210, HEIGHT = 120, N = WIDTH * HEIGHT };
static uint16_t *depth, *filtered;

static void call(void) {
    kernel(WIDTH, HEIGHT, depth, filtered);
}

int main(int argc, char **argv) {
    depth = allocate(N, sizeof *depth);
    for (int i = 0; i < N; i++) {
        double surface = 20000 + 40 * (i % WIDTH) + 90 * (i / WIDTH) + random_in(-150, 150);
        depth[i] = (uint16_t)(random_in(0, 1) < 0.03 ? random_in(0, 65536) : surface);
    }
    filtered = allocate(N, sizeof *filtered);
    return run(argc, argv, call, (struct result){'B', filtered, N * sizeof *filtered});
}
