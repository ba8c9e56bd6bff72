#include "../harness.h"

void kernel(int width, int height, int radius, int flat, const uint8_t *image, float *strength);

enum { WIDTH = 330, HEIGHT = 90, N = WIDTH * HEIGHT, RADIUS = 2, FLAT = 3000 };
static uint8_t *image;
static float *strength;

static void call(void) {
    kernel(WIDTH, HEIGHT, RADIUS, FLAT, image, strength);
}

int main(int argc, char **argv) {
    image = allocate(N, sizeof *image);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            int light = ((4 * x + y) / 110 + (4 * y - x + WIDTH) / 110) % 2;
            image[y * WIDTH + x] = (uint8_t)((light ? 190 : 60) + random_in(-6, 6));
        }
    }
    strength = allocate(N, sizeof *strength);
    return run(argc, argv, call, (struct result){'f', strength, N, .rel = 1e-4, .abs = 0.1});
}
