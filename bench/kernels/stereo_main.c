#include "../harness.h"

void kernel(int width, int height, int stride, int shifts, int window, const uint8_t *left,
            const uint8_t *right, uint8_t *disparity);

enum { WIDTH = 150, HEIGHT = 20, SHIFTS = 16, WINDOW = 5, STRIDE = 176, N = WIDTH * HEIGHT };
static uint8_t *left, *right, *disparity;

static void call(void) {
    kernel(WIDTH, HEIGHT, STRIDE, SHIFTS, WINDOW, left, right, disparity);
}

int main(int argc, char **argv) {
    left = random_bytes(STRIDE * (HEIGHT + WINDOW), 256);
    right = random_bytes(STRIDE * (HEIGHT + WINDOW), 256);
    disparity = allocate(N, sizeof *disparity);
    return run(argc, argv, call, (struct result){'B', disparity, N});
}
