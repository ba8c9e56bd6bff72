#include "orbit.h"

void orbit_c(const float *start, int *counts, int n) {
#pragma omp parallel for simd
    for (int i = 0; i < n; i++) {
        int steps = 0;
        for (float z = start[i]; z < 4 && steps < LIMIT; steps++)
            z = z * z + 0.26f;
        counts[i] = steps;
    }
}
