/* The limit is so low that hardly any lane waits for another. */
#include "../harness.h"

void kernel(int width, int height, int limit, float c_re, float c_im, float *image);

enum { WIDTH = 250, HEIGHT = 170, N = WIDTH * HEIGHT, LIMIT = 4 };
static float *image;

static void call(void) {
    kernel(WIDTH, HEIGHT, LIMIT, -0.39f, 0.585f, image);
}

int main(int argc, char **argv) {
    image = allocate(N, sizeof *image);
    return run(argc, argv, call, (struct result){'f', image, N, .rel = 1e-5, .outliers = CHAOTIC});
}
