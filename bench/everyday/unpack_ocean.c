/* Climate: spread values that are stored for sea points only over the whole grid. */
#include "kernels.h"

void unpack_ocean(int points, const unsigned char *is_sea, const float *packed, float missing,
                  float *field) {
    int next = 0;
    for (int i = 0; i < points; i++) {
        if (is_sea[i])
            field[i] = packed[next++];
        else
            field[i] = missing;
    }
}
