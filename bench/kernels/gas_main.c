#include "../harness.h"

void kernel(int n, double kappa, const double *temperature, const double *pressure,
            double *compressibility);

enum { N = 8009 };
static double *temperature, *pressure, *compressibility;

static void call(void) {
    kernel(N, 0.708, temperature, pressure, compressibility);
}

int main(int argc, char **argv) {
    temperature = random_doubles(N, 1.05, 2.5);
    pressure = random_doubles(N, 0.1, 4);
    compressibility = allocate(N, sizeof *compressibility);
    return run(argc, argv, call, (struct result){'d', compressibility, N, .rel = 1e-11});
}
