// package: kissfft
// sources: kiss_fft.c
// flags: -I{}
// A complex transform of 256 points.
// NOLINTFILE: it needs the package's headers.
#include "kiss_fft.h"
#include "sound.h"

static kiss_fft_cpx in[LENGTH], out[LENGTH];

int main(int argc, char **argv) {
    kiss_fft_cfg plan = kiss_fft_alloc(LENGTH, 0, NULL, NULL);
    for (int r = argc > 2 ? make_sound(argv) : 0; r > 0; r--) {
        for (int i = 0; i < LENGTH; i++) {
            in[i].r = sound[i] / 32768.0F;
            in[i].i = sound[LENGTH - 1 - i] / 32768.0F;
        }
        kiss_fft(plan, in, out);
    }
    for (int i = 0; i < LENGTH; i++)
        printf("%.9g\n%.9g\n", out[i].r, out[i].i);
    kiss_fft_free(plan);
}
