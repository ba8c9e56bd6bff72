/* Error correction in a radio receiver: frames of an LDPC code, decoded by layered min-sum.
 * Kind: 16-bit integers; private arrays whose subscripts come from a table that lanes share. */
#include <stdint.h>
#include <stdlib.h>

#define MAX_BITS 256
#define MAX_EDGES 1024
#define MAX_MESSAGE 127

/* Frames are stored bit by bit. The edges of check c run from first[c] up to first[c + 1]. */
void kernel(int frames, int bits, int checks, int iterations, const int *restrict first,
            const int *restrict edge_bit, const int8_t *restrict received,
            uint8_t *restrict decoded) {
#pragma omp simd
    for (int f = 0; f < frames; f++) {
        int16_t belief[MAX_BITS], message[MAX_EDGES];
        for (int b = 0; b < bits; b++)
            belief[b] = received[b * frames + f];
        for (int e = 0; e < first[checks]; e++)
            message[e] = 0;

        for (int iteration = 0; iteration < iterations; iteration++) {
            for (int c = 0; c < checks; c++) {
                int16_t least = MAX_MESSAGE, second = MAX_MESSAGE, signs = 0;
                for (int e = first[c]; e < first[c + 1]; e++) {
                    int16_t vote = belief[edge_bit[e]] - message[e];
                    int16_t size = abs(vote);
                    if (size < least) {
                        second = least;
                        least = size;
                    } else if (size < second) {
                        second = size;
                    }
                    signs ^= vote;
                }
                for (int e = first[c]; e < first[c + 1]; e++) {
                    int16_t vote = belief[edge_bit[e]] - message[e];
                    int16_t size = abs(vote) == least ? second : least;
                    size -= size >> 2;
                    message[e] = (signs ^ vote) < 0 ? -size : size;
                    belief[edge_bit[e]] = vote + message[e];
                }
            }
        }
        for (int b = 0; b < bits; b++)
            decoded[b * frames + f] = belief[b] < 0;
    }
}
