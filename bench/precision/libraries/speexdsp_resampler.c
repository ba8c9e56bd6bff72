// package: speexdsp
// sources: libspeexdsp/resample.c
// flags: -I{}/include/speex -DOUTSIDE_SPEEX -DRANDOM_PREFIX=bench -DFLOATING_POINT -DEXPORT=
// From 48 kHz to 16 kHz.
// NOLINTFILE: it needs the package's headers.
#include "sound.h"
#include "speex_resampler.h"

static float in[LENGTH], out[LENGTH];

int main(int argc, char **argv) {
    SpeexResamplerState *state = speex_resampler_init(1, 48000, 16000, 3, NULL);
    for (int r = argc > 2 ? make_sound(argv) : 0; r > 0; r--) {
        spx_uint32_t taken = LENGTH, made = LENGTH;
        for (int i = 0; i < LENGTH; i++)
            in[i] = sound[i];
        speex_resampler_process_float(state, 0, in, &taken, out, &made);
    }
    for (int i = 0; i < LENGTH; i++)
        printf("%.9g\n", out[i]);
    speex_resampler_destroy(state);
}
