/* How many steps the Collatz sequence takes from each number to 1. Every term must fit 32 bits.
 * Kind: an integer loop of very uneven length, with a branch that differs by lane. */
#include <stdint.h>

void kernel(int n, const uint32_t *restrict start, int *restrict length) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        uint32_t x = start[i];
        int steps = 0;
        while (x != 1) {
            if (x % 2 == 0)
                x /= 2;
            else
                x = 3 * x + 1;
            steps++;
        }
        length[i] = steps;
    }
}
