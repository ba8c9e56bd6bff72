#include "../harness.h"

struct biquad {
    float b0, b1, b2, a1, a2;
};

void kernel(int channels, const struct biquad *stages, const float *gain, const float *input,
            float *output);

enum { CHANNELS = 134, FRAMES = 256, SAMPLES = CHANNELS * FRAMES };
static const struct biquad stages[2] = {{0.06f, 0.12f, 0.06f, -1.05f, 0.30f},
                                        {0.08f, 0.16f, 0.08f, -1.32f, 0.63f}};
static float *gain, *input, *output;

static void call(void) {
    kernel(CHANNELS, stages, gain, input, output);
}

int main(int argc, char **argv) {
    gain = random_floats(CHANNELS, 0.8, 1.2);
    input = random_floats(SAMPLES, -1, 1);
    output = allocate(SAMPLES, sizeof *output);
    return run(argc, argv, call, (struct result){'f', output, SAMPLES, .rel = 1e-4, .abs = 5e-6});
}
