#include "../harness.h"

void kernel(int n, float exposure, const float *light, float *tone);

enum { N = 16001 };
static float *light, *tone;

static void call(void) {
    kernel(N, 0.8f, light, tone);
}

int main(int argc, char **argv) {
    light = random_floats(N, 0, 12);
    tone = allocate(N, sizeof *tone);
    return run(argc, argv, call, (struct result){'f', tone, N, .rel = 1e-5});
}
