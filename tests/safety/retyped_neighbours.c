// A value from the iteration before cannot be loaded again once a store of another type has
// replaced it.
// RUN: %weftcc -O2 -fweft-lanes=8 %s -lm -o %t && %t
#include <stdlib.h>
__attribute__((noinline)) int deltas(const float *in, int *out, int n) {
    int best = -1000000, at = -1;
    float previous = in[0];
    for (int i = 1; i < n; i++) {
        float now = in[i];
        int d = (int)(now - previous);
        out[i] = d;
        previous = now;
        if (d > best)
            best = d, at = i;
    }
    return at;
}
int main(void) {
    enum { N = 200 };
    void *buffer = malloc(4 * N);
    for (int i = 0; i < N; i++)
        ((float *)buffer)[i] = i * i % 97;
    deltas(buffer, buffer, N);
    int wrong = 0;
    for (int i = 1; i < N; i++)
        wrong |= ((int *)buffer)[i] != i * i % 97 - (i - 1) * (i - 1) % 97;
    free(buffer);
    return wrong;
}
