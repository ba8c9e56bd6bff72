#include "../harness.h"

void kernel(int width, int height, int reach, float rise, const float *ground, int *ridge);

enum { WIDTH = 301, HEIGHT = 150, REACH = 60, N = WIDTH * HEIGHT, PITCH = REACH + WIDTH };
static float *ground;
static int *ridge;

static void call(void) {
    kernel(WIDTH, HEIGHT, REACH, 0.15f, ground, ridge);
}

int main(int argc, char **argv) {
    ground = random_floats(HEIGHT * PITCH, 0, 0.5);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < PITCH; x++)
            ground[y * PITCH + x] +=
                (float)(9 * sin(0.041 * x + 0.05 * y) + 3 * sin(0.13 * x - 0.2 * y));
    ridge = allocate(N, sizeof *ridge);
    return run(argc, argv, call, (struct result){'i', ridge, N});
}
