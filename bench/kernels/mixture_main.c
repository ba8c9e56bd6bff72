#include "../harness.h"

void kernel(int n, int components, int dims, const float *features, const float *mean,
            const float *precision, const float *weight, float *score);

enum { N = 5003, COMPONENTS = 16, DIMS = 5 };
static float *features, *mean, *precision, *weight, *score;

static void call(void) {
    kernel(N, COMPONENTS, DIMS, features, mean, precision, weight, score);
}

int main(int argc, char **argv) {
    features = random_floats(DIMS * N, -2, 2);
    mean = random_floats(COMPONENTS * DIMS, -1.5, 1.5);
    precision = random_floats(COMPONENTS * DIMS, 0.5, 2);
    weight = random_floats(COMPONENTS, 0.02, 0.1);
    score = allocate(N, sizeof *score);
    return run(argc, argv, call, (struct result){'f', score, N, .rel = 1e-5});
}
