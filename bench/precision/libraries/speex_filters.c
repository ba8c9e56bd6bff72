// package: speex
// sources: libspeex/filters.c libspeex/lpc.c libspeex/ltp.c libspeex/bits.c
// flags: -I{}/libspeex -I{}/include -DFLOATING_POINT -DVAR_ARRAYS -DEXPORT=
// The front of a speech coder: a high-pass filter, linear prediction, and perceptual weighting.
// NOLINTFILE: it needs the package's headers.
#include "filters.h"
#include "lpc.h"
#include "sound.h"

enum { ORDER = 10 };

static float in[LENGTH], clean[LENGTH], out[LENGTH];
static float high_pass_state[2], weighting_state[ORDER];

int main(int argc, char **argv) {
    for (int r = argc > 2 ? make_sound(argv) : 0; r > 0; r--) {
        float correlation[ORDER + 1], predictor[ORDER], zeros[ORDER], poles[ORDER];
        for (int i = 0; i < LENGTH; i++)
            in[i] = sound[i];
        highpass(in, clean, LENGTH, HIGHPASS_NARROWBAND | HIGHPASS_INPUT, high_pass_state);
        _spx_autocorr(clean, correlation, ORDER + 1, LENGTH);
        _spx_lpc(predictor, correlation, ORDER);
        bw_lpc(0.9F, predictor, zeros, ORDER);
        bw_lpc(0.6F, predictor, poles, ORDER);
        filter_mem16(clean, zeros, poles, out, LENGTH, ORDER, weighting_state, NULL);
    }
    for (int i = 0; i < LENGTH; i++)
        printf("%.9g\n", out[i]);
}
