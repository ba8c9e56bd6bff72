#include "../harness.h"

void kernel(int n, double duration, double tolerance, const double *damping, const double *start,
            double *position);

enum { N = 251 };
static double *damping, *start, *position;

static void call(void) {
    kernel(N, 6.0, 1e-3, damping, start, position);
}

int main(int argc, char **argv) {
    damping = random_doubles(N, 0.2, 3);
    start = random_doubles(N, 0.5, 2.5);
    position = allocate(N, sizeof *position);
    return run(argc, argv, call, (struct result){'d', position, N, .abs = 1e-9});
}
