/* Music: an echo from a circular delay line. Returns the new place in the line. */
#include "kernels.h"

int add_echo(const float *in, float *out, int n, float *line, int length, int at, float feedback) {
    for (int i = 0; i < n; i++) {
        float wet = in[i] + feedback * line[at];
        line[at] = wet;
        out[i] = wet;
        if (++at == length)
            at = 0;
    }
    return at;
}
