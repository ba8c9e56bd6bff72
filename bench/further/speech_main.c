#include "../harness.h"

void kernel(int frames, int order, const float *correlation, float *predictor);

enum { FRAMES = 3001, ORDER = 16, WINDOW = 160 };
static float *correlation, *predictor;

static void call(void) {
    kernel(FRAMES, ORDER, correlation, predictor);
}

int main(int argc, char **argv) {
    correlation = allocate((ORDER + 1) * FRAMES, sizeof *correlation);
    for (int f = 0; f < FRAMES; f++) {
        /* Noise through one resonance, with a pause now and then. */
        double loudness = f % 200 < 15 ? 0 : random_in(0.05, 1);
        double feedback = 1.7 * cos(random_in(0.3, 1.5)), sound[WINDOW] = {0};
        for (int t = 2; t < WINDOW; t++)
            sound[t] = feedback * sound[t - 1] - 0.72 * sound[t - 2] + loudness * random_in(-1, 1);
        for (int lag = 0; lag <= ORDER; lag++) {
            double sum = 0;
            for (int t = lag; t < WINDOW; t++)
                sum += sound[t] * sound[t - lag];
            correlation[lag * FRAMES + f] = sum;
        }
    }
    predictor = allocate(ORDER * FRAMES, sizeof *predictor);
    return run(argc, argv, call, (struct result){'f', predictor, ORDER * FRAMES, .abs = 3e-4});
}
