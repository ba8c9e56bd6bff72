#include "../harness.h"

void kernel(int width, int height, float focal, float k1, float k2, const float *source,
            float *image);

enum { WIDTH = 350, HEIGHT = 230, N = WIDTH * HEIGHT };
static float *source, *image;

static void call(void) {
    kernel(WIDTH, HEIGHT, 260.0f, 0.11f, 0.02f, source, image);
}

int main(int argc, char **argv) {
    source = allocate(N, sizeof *source);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            source[y * WIDTH + x] =
                (float)(0.5 + 0.4 * sin(0.09 * x) * cos(0.06 * y) + random_in(-0.05, 0.05));
    image = allocate(N, sizeof *image);
    memset(image, 0, N * sizeof *image);
    return run(argc, argv, call, (struct result){'f', image, N, .abs = 1e-4, .outliers = 1e-4});
}
