// tolerance: 1e-5
// One dense layer of a neural network, with a logistic activation.
#include "harness.h"

enum { INPUTS = 12, OUTPUTS = 32 };

static float weights[OUTPUTS][INPUTS] NOTE("scalar(range(-1, 1))");
static float input[INPUTS] NOTE("scalar(range(-1, 1))");
static float output[OUTPUTS] NOTE("target('output') scalar()");

KERNEL kernel_layer(void) {
    for (int i = 0; i < OUTPUTS; i++) {
        float sum = 0;
        for (int k = 0; k < INPUTS; k++)
            sum += weights[i][k] * input[k];
        output[i] = 1 / (1 + expf(-sum));
    }
}

int main(int argc, char **argv) {
    for (int j = 0; j < OUTPUTS; j++)
        FILL(weights[j], INPUTS, noise());
    FILL(input, INPUTS, noise());
    for (int r = repeats(argc, argv); r > 0; r--)
        kernel_layer();
    PRINT(output, OUTPUTS);
}
