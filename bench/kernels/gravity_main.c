#include "../harness.h"

void kernel(int n, int degree, const double *harmonic, const double *sine_latitude,
            const double *radius, double *potential);

enum { N = 4003, DEGREE = 50 };
static double *harmonic, *sine_latitude, *radius, *potential;

static void call(void) {
    kernel(N, DEGREE, harmonic, sine_latitude, radius, potential);
}

int main(int argc, char **argv) {
    harmonic = random_doubles(DEGREE + 1, -1e-3, 1e-3);
    sine_latitude = random_doubles(N, -1, 1);
    radius = random_doubles(N, 1.02, 1.2);
    potential = allocate(N, sizeof *potential);
    return run(argc, argv, call, (struct result){'d', potential, N, .rel = 1e-13});
}
