#include "orbit.h"

void orbit_cxx(const float *start, int *counts, int n) {
    auto steps_from = [](float z) {
        int steps = 0;
        for (; z < 4 && steps < LIMIT; steps++)
            z = z * z + 0.26f;
        return steps;
    };
#pragma omp parallel for simd
    for (int i = 0; i < n; i++)
        counts[i] = steps_from(start[i]);
}
