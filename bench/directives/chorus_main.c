#include "../harness.h"

void kernel(int n, float feedback, const float *delay, const float *input, float *line);

enum { N = 16001, HISTORY = 512 };
static float *delay, *input, *line;

static void call(void) {
    kernel(N, 0.6f, delay, input, line + HISTORY);
}

int main(int argc, char **argv) {
    delay = allocate(N, sizeof *delay);
    for (int i = 0; i < N; i++)
        delay[i] = 216.5 + 200 * sin(0.002 * i);
    input = random_floats(N, -1, 1);
    line = random_floats(HISTORY + N, -1, 1);
    return run(argc, argv, call, (struct result){'f', line, HISTORY + N, .abs = 1e-5});
}
