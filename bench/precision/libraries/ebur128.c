// package: libebur128
// sources: ebur128/ebur128.c
// flags: -I{}/ebur128 -I{}/ebur128/queue
// Momentary loudness: a fourth-order filter in doubles, and a mean square.
// NOLINTFILE: it needs the package's headers.
#include "ebur128.h"
#include "sound.h"

int main(int argc, char **argv) {
    ebur128_state *state = ebur128_init(1, 8000, EBUR128_MODE_M);
    short in[LENGTH];
    double loudness = 0;
    for (int r = argc > 2 ? make_sound(argv) : 0; r > 0; r--) {
        for (int i = 0; i < LENGTH; i++)
            in[i] = sound[i];
        ebur128_add_frames_short(state, in, LENGTH);
    }
    ebur128_loudness_momentary(state, &loudness);
    printf("%.9g\n", loudness);
    ebur128_destroy(&state);
}
