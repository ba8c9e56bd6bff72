#include "../harness.h"

void kernel(int channels, int frames, const int *step_size, const int16_t *pcm, uint8_t *codes);

enum { CHANNELS = 250, FRAMES = 480, N = CHANNELS * FRAMES, STEPS = 89 };
static int step_size[STEPS];
static int16_t *pcm;
static uint8_t *codes;

static void call(void) {
    kernel(CHANNELS, FRAMES, step_size, pcm, codes);
}

int main(int argc, char **argv) {
    for (int k = 0; k < STEPS; k++)
        step_size[k] = (int)lround(7 * pow(32767.0 / 7, k / (STEPS - 1.0)));
    pcm = allocate(N, sizeof *pcm);
    for (int c = 0; c < CHANNELS; c++) {
        double loudness = random_in(500, 20000), pitch = random_in(0.04, 0.25);
        for (int t = 0; t < FRAMES; t++) {
            double voice = sin(pitch * t) + 0.4 * sin(3 * pitch * t) + random_in(-0.1, 0.1);
            pcm[t * CHANNELS + c] = (int16_t)(loudness * voice);
        }
    }
    codes = allocate(N, sizeof *codes);
    return run(argc, argv, call, (struct result){'B', codes, N});
}
