#include "../harness.h"

struct point {
    double x, y;
};

void kernel(int n, int count, int degree, const double *knot, const struct point *control,
            const double *parameter, struct point *path);

enum { N = 30011, COUNT = 400, DEGREE = 4, KNOTS = COUNT + DEGREE + 1 };
static double knot[KNOTS], *parameter;
static struct point control[COUNT], *path;

static void call(void) {
    kernel(N, COUNT, DEGREE, knot, control, parameter, path);
}

int main(int argc, char **argv) {
    /* Repeated knots pin the curve to its first and last control points. */
    for (int k = DEGREE + 1; k < KNOTS; k++)
        knot[k] = knot[k - 1] + (k <= COUNT ? random_in(0.2, 2) : 0);
    for (int k = 0; k < COUNT; k++) {
        double radius = 20 + 0.2 * k + random_in(-2, 2);
        control[k] = (struct point){radius * cos(0.2 * k), radius * sin(0.2 * k)};
    }
    parameter = allocate(N, sizeof *parameter);
    for (int i = 0; i < N; i++)
        parameter[i] = knot[COUNT] * i / N;
    path = allocate(N, sizeof *path);
    return run(argc, argv, call, (struct result){'d', path, 2 * N, .rel = 1e-12, .abs = 1e-11});
}
