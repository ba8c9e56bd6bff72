#include "../harness.h"

void kernel(int rows, int columns, const float *input, const float *gain, const float *bias,
            float *output);

enum { ROWS = 2003, COLUMNS = 48, N = ROWS * COLUMNS };
static float *input, *gain, *bias, *output;

static void call(void) {
    kernel(ROWS, COLUMNS, input, gain, bias, output);
}

int main(int argc, char **argv) {
    input = random_floats(N, -2, 4);
    gain = random_floats(COLUMNS, 0.5, 1.5);
    bias = random_floats(COLUMNS, -0.5, 0.5);
    output = allocate(N, sizeof *output);
    return run(argc, argv, call, (struct result){'f', output, N, .abs = 1e-5});
}
