#include "../harness.h"

struct colour {
    float r, g, b;
};

void kernel(int n, int colours, const struct colour *palette, const struct colour *pixels,
            int *choice);

enum { N = 12007, COLOURS = 24 };
static struct colour *palette, *pixels;
static int *choice;

static void call(void) {
    kernel(N, COLOURS, palette, pixels, choice);
}

int main(int argc, char **argv) {
    palette = (struct colour *)random_floats(3 * COLOURS, 0, 1);
    pixels = (struct colour *)random_floats(3 * N, 0, 1);
    choice = allocate(N, sizeof *choice);
    return run(argc, argv, call, (struct result){'i', choice, N, .outliers = 0.0005});
}
