#include "../harness.h"

void kernel(int blocks_wide, int blocks_high, const uint8_t *image, uint64_t *blocks);

enum { WIDE = 203, HIGH = 101, N = WIDE * HIGH, WIDTH = 4 * WIDE, HEIGHT = 4 * HIGH };
static uint8_t *image;
static uint64_t *blocks;

static void call(void) {
    kernel(WIDE, HIGH, image, blocks);
}

int main(int argc, char **argv) {
    image = allocate(WIDTH * HEIGHT, sizeof *image);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            image[y * WIDTH + x] =
                (uint8_t)(128 + 100 * sin(0.05 * x) * cos(0.07 * y) + random_in(-25, 25));
    blocks = allocate(N, sizeof *blocks);
    return run(argc, argv, call, (struct result){'B', blocks, N * sizeof *blocks});
}
