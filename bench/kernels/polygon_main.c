#include "../harness.h"

void kernel(int n, int corners, const float *corner_x, const float *corner_y, const float *x,
            const float *y, int *inside);

enum { N = 6007, CORNERS = 61 };
static float corner_x[CORNERS], corner_y[CORNERS], *x, *y;
static int *inside;

static void call(void) {
    kernel(N, CORNERS, corner_x, corner_y, x, y, inside);
}

int main(int argc, char **argv) {
    for (int k = 0; k < CORNERS; k++) {
        double radius = random_in(0.5, 1), angle = 6.283 * k / CORNERS;
        corner_x[k] = radius * cos(angle);
        corner_y[k] = k % 5 == 4 ? corner_y[k - 1] : radius * sin(angle);
    }
    x = random_floats(N, -1, 1);
    y = random_floats(N, -1, 1);
    inside = allocate(N, sizeof *inside);
    return run(argc, argv, call, (struct result){'i', inside, N, .outliers = 0.0005});
}
