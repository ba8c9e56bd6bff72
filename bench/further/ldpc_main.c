#include "../harness.h"

void kernel(int frames, int bits, int checks, int iterations, const int *first, const int *edge_bit,
            const int8_t *received, uint8_t *decoded);

enum { FRAMES = 251, BITS = 186, CHECKS = 93, MAX_DEGREE = 7, ITERATIONS = 4, N = FRAMES * BITS };
static int first[CHECKS + 1], edge_bit[CHECKS * MAX_DEGREE];
static int8_t *received;
static uint8_t *decoded;

static void call(void) {
    kernel(FRAMES, BITS, CHECKS, ITERATIONS, first, edge_bit, received, decoded);
}

int main(int argc, char **argv) {
    /* A check takes one bit from each of 5 to 7 parts of the frame, so none comes twice. */
    for (int c = 0; c < CHECKS; c++) {
        int degree = (int)random_in(5, MAX_DEGREE + 1), part = BITS / degree;
        for (int k = 0; k < degree; k++)
            edge_bit[first[c] + k] = k * part + (int)random_in(0, part);
        first[c + 1] = first[c] + degree;
    }
    /* The word of zeros, with enough noise that errors remain for the comparison to see. */
    received = allocate(N, sizeof *received);
    for (int i = 0; i < N; i++) {
        double level = 10;
        for (int k = 0; k < 3; k++)
            level += random_in(-10, 10);
        received[i] = (int8_t)lround(level);
    }
    decoded = allocate(N, sizeof *decoded);
    return run(argc, argv, call, (struct result){'B', decoded, N});
}
