// tolerance: 1e-2
// A small neural network: 64 inputs, two hidden layers, and 10 logistic outputs.
// NOLINTFILE: network.py writes the weights.
#include "../programs/harness.h"
#include "weights.h"

static float input[INPUTS] NOTE("scalar(range(-1, 1))");
static float output[OUTPUTS] NOTE("target('output') scalar()");

static void dense(const float *weights, const float *biases, const float *from, int count,
                  float *to, int width) {
    for (int i = 0; i < width; i++) {
        float sum = biases[i];
        for (int k = 0; k < count; k++)
            sum += weights[i * count + k] * from[k];
        to[i] = sum > 0 ? sum : 0;
    }
}

KERNEL kernel_infer(void) {
    float first[FIRST], second[SECOND];
    dense(first_weights, first_biases, input, INPUTS, first, FIRST);
    dense(second_weights, second_biases, first, FIRST, second, SECOND);
    for (int i = 0; i < OUTPUTS; i++) {
        float sum = last_biases[i];
        for (int k = 0; k < SECOND; k++)
            sum += last_weights[i * SECOND + k] * second[k];
        output[i] = 1 / (1 + expf(-sum));
    }
}

int main(int argc, char **argv) {
    FILL(input, INPUTS, noise());
    for (int r = repeats(argc, argv); r > 0; r--)
        kernel_infer();
    PRINT(output, OUTPUTS);
}
