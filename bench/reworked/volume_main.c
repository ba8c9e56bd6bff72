#include "../harness.h"

void kernel(int width, int height, int side, const uint8_t *voxels, float *image);

enum { WIDTH = 101, HEIGHT = 70, N = WIDTH * HEIGHT, SIDE = 56, BLOBS = 14 };
static uint8_t *voxels;
static float *image;

static void add_blob(void) {
    double cx = random_in(8, SIDE - 8), cy = random_in(8, SIDE - 8), cz = random_in(8, SIDE - 8);
    double radius = random_in(7, 16);
    for (int at = 0; at < SIDE * SIDE * SIDE; at++) {
        double x = at % SIDE - cx, y = at / SIDE % SIDE - cy, z = at / (SIDE * SIDE) - cz;
        double depth = 1 - (x * x + y * y + z * z) / (radius * radius);
        if (depth > 0)
            voxels[at] = (uint8_t)fmin(255, voxels[at] + 150 * depth);
    }
}

static void call(void) {
    kernel(WIDTH, HEIGHT, SIDE, voxels, image);
}

int main(int argc, char **argv) {
    voxels = random_bytes(SIDE * SIDE * SIDE, 30);
    for (int k = 0; k < BLOBS; k++)
        add_blob();
    image = allocate(N, sizeof *image);
    return run(argc, argv, call, (struct result){'f', image, N, .abs = 0.02, .outliers = CHAOTIC});
}
