/* Accounting: long positions are valued at the bid, and short ones at the ask. */
#include "kernels.h"

void mark_to_market(int n, const float *position, const float *quotes, float *value) {
    for (int i = 0; i < n; i++) {
        int side = position[i] >= 0 ? 2 * i : 2 * i + 1;
        value[i] = position[i] * quotes[side];
    }
}
