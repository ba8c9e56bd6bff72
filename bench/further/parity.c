/* One pass of a min-sum decoder over the parity checks of an error-correcting code: each check
 * answers each of its bits with the sign and the least confidence of all the others.
 * Kind: two uniform inner loops over 16-bit integers, one that reads and one that writes. */
#include <stdint.h>
#include <stdlib.h>

/* Messages are stored edge by edge, and none is INT16_MIN. */
void kernel(int checks, int degree, const int16_t *restrict incoming, int16_t *restrict outgoing) {
#pragma omp simd
    for (int c = 0; c < checks; c++) {
        int least = INT16_MAX, second = INT16_MAX, parity = 0;
        for (int e = 0; e < degree; e++) {
            int message = incoming[e * checks + c], size = abs(message);
            parity ^= message < 0;
            if (size < least) {
                second = least;
                least = size;
            } else if (size < second) {
                second = size;
            }
        }
        for (int e = 0; e < degree; e++) {
            int message = incoming[e * checks + c];
            int size = abs(message) == least ? second : least;
            size -= size >> 2; /* Min-sum is too confident by about a quarter. */
            outgoing[e * checks + c] = (int16_t)(parity ^ (message < 0) ? -size : size);
        }
    }
}
