// package: libsamplerate
// sources: src/samplerate.c src/src_sinc.c src/src_linear.c src/src_zoh.c
// flags: -I{}/include -DENABLE_SINC_FAST_CONVERTER -DHAVE_STDBOOL_H -DPACKAGE="" -DVERSION=""
// From 48 kHz to 44.1 kHz, by the fastest of its sinc converters.
// NOLINTFILE: it needs the package's headers.
#include "samplerate.h"
#include "sound.h"

static float in[LENGTH], out[LENGTH];

int main(int argc, char **argv) {
    int error;
    SRC_STATE *state = src_new(SRC_SINC_FASTEST, 1, &error);
    for (int r = argc > 2 ? make_sound(argv) : 0; r > 0; r--) {
        for (int i = 0; i < LENGTH; i++)
            in[i] = sound[i] / 32768.0F;
        SRC_DATA block = {in, out, LENGTH, LENGTH, .src_ratio = 44100.0 / 48000};
        src_process(state, &block);
    }
    for (int i = 0; i < LENGTH; i++)
        printf("%.9g\n", out[i]);
    src_delete(state);
}
