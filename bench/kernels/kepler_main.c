#include "../harness.h"

void kernel(int n, const float *mean_anomaly, const float *eccentricity, float *position);

enum { N = 10007 };
static float *mean_anomaly, *eccentricity, *position;

static void call(void) {
    kernel(N, mean_anomaly, eccentricity, position);
}

int main(int argc, char **argv) {
    mean_anomaly = random_floats(N, 0, 6.28);
    eccentricity = random_floats(N, 0, 0.9);
    position = allocate(2 * N, sizeof *position);
    return run(argc, argv, call, (struct result){'f', position, 2 * N, .abs = 2e-5});
}
