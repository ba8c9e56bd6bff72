// Assigning a struct to one slot of a ring does not fill the ring, so that is no scratch.
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 %s -o %t && %t | diff - %t.want
#include <stdio.h>
struct Sample {
    unsigned a, b, c, d;
};
__attribute__((noinline)) void filter(int n, unsigned *out, const struct Sample *in,
                                      struct Sample *ring) {
    for (int i = 0; i < n; i++) {
        ring[i & 63] = in[i];
        unsigned s = 0;
        for (int j = 0; j < 64; j++)
            s = s * 3 + ring[j].a * ring[j].b + (ring[j].c ^ ring[j].d);
        out[i] = s;
    }
}
struct Sample in[200], ring[64];
unsigned out[200];
int main(void) {
    for (unsigned i = 0; i < 200; i++)
        in[i] = (struct Sample){i, i + 1, 2 * i, 7};
    volatile int n = 200;
    filter(n, out, in, ring);
    unsigned sum = 0;
    for (int i = 0; i < 200; i++)
        sum = sum * 31 + out[i];
    printf("%u\n", sum);
}
