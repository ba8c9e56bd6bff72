/* Edit distance from one DNA probe to each of many reads, which are stored base by base.
 * Kind: dynamic programming in a private array of integers; inner trip counts differ by lane. */
#include <stdint.h>

#define MAX_PROBE 40

static inline int smaller(int a, int b) {
    return a < b ? a : b;
}

void kernel(int reads, int probe_length, const uint8_t *restrict probe, const int *restrict length,
            const uint8_t *restrict bases, int *restrict distance) {
#pragma omp simd
    for (int r = 0; r < reads; r++) {
        int row[MAX_PROBE + 1];
        for (int j = 0; j <= probe_length; j++)
            row[j] = j;
        for (int k = 0; k < length[r]; k++) {
            uint8_t base = bases[k * reads + r];
            int diagonal = row[0], left = row[0] = k + 1;
            for (int j = 1; j <= probe_length; j++) {
                int above = row[j];
                left = smaller(diagonal + (base != probe[j - 1]), smaller(above, left) + 1);
                row[j] = left;
                diagonal = above;
            }
        }
        distance[r] = row[probe_length];
    }
}
