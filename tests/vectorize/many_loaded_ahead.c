// Nests that load their sizes ahead may wait to be emitted together. Each here changes the next one's.
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 -fweft-lanes=2 -fverify-intermediate-code -Rpass=weft-vectorize %s -o %t 2>&1 \
// RUN:     | grep 'remark: vectorized outer' | count 20
// RUN: %t | diff - %t.want
#include <stdio.h>

typedef struct {
    unsigned *cells;
    int rows, columns;
} Grid;

#define NEST                                                                                       \
    for (int j = 0; j < g->columns; j++) {                                                         \
        unsigned hash = out[j];                                                                    \
        for (int i = 0; i < g->rows; i++)                                                          \
            hash = (hash * 3 ^ g->cells[i * g->columns + j]) % 7;                                  \
        out[j] = hash;                                                                             \
    }                                                                                              \
    g->columns = 5 + out[1];
#define FIVE NEST NEST NEST NEST NEST

__attribute__((noinline)) void rounds(Grid *g, unsigned *out) {
    FIVE FIVE FIVE FIVE
}

int main(void) {
    static unsigned cells[64];
    static unsigned out[16];
    for (unsigned i = 0; i < 64; i++)
        cells[i] = i * i % 23;
    rounds(&(Grid){cells, 4, 9}, out);
    rounds(&(Grid){cells, 4, 9}, cells + 3); // the checks fail
    for (int i = 0; i < 16; i++)
        printf("%u %u\n", out[i], cells[i]);
}
