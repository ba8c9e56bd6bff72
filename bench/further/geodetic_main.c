#include "../harness.h"

void kernel(int n, double tolerance, const double *x, const double *y, const double *z,
            double *height);

enum { N = 15013 };
static double *x, *y, *z, *height;

static void call(void) {
    kernel(N, 1e-4, x, y, z, height);
}

int main(int argc, char **argv) {
    x = allocate(N, sizeof *x);
    y = allocate(N, sizeof *y);
    z = allocate(N, sizeof *z);
    for (int i = 0; i < N; i++) {
        double latitude = random_in(-1.5, 1.5), longitude = random_in(-3.14, 3.14);
        double above = random_in(0, 12000);
        x[i] = (6378137 + above) * cos(latitude) * cos(longitude);
        y[i] = (6378137 + above) * cos(latitude) * sin(longitude);
        z[i] = (6356752 + above) * sin(latitude);
    }
    height = allocate(N, sizeof *height);
    return run(argc, argv, call, (struct result){'d', height, N, .abs = 2e-6});
}
