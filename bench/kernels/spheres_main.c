#include "../harness.h"

struct sphere {
    float x, y, z, radius;
};

void kernel(int width, int height, int count, const struct sphere *spheres, float *image);

enum { WIDTH = 200, HEIGHT = 120, N = WIDTH * HEIGHT, COUNT = 30 };
static struct sphere spheres[COUNT];
static float *image;

static void call(void) {
    kernel(WIDTH, HEIGHT, COUNT, spheres, image);
}

int main(int argc, char **argv) {
    for (int k = 0; k < COUNT; k++) {
        spheres[k].x = random_in(-4, 4);
        spheres[k].y = random_in(-2.5, 2.5);
        spheres[k].z = random_in(7, 12);
        spheres[k].radius = random_in(0.4, 1.1);
    }
    image = allocate(N, sizeof *image);
    return run(argc, argv, call, (struct result){'f', image, N, .abs = 2e-3, .outliers = CHAOTIC});
}
