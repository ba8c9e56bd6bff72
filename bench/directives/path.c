/* Distance travelled up to each point of a track.
 * Kind: an inclusive scan. */
#include <math.h>

void kernel(int n, const float *restrict x, const float *restrict y, float *restrict travelled) {
    float length = 0.0f;
#pragma omp simd reduction(inscan, + : length)
    for (int i = 0; i < n; i++) {
        {
            float dx = x[i + 1] - x[i], dy = y[i + 1] - y[i];
            length += sqrtf(dx * dx + dy * dy);
        }
#pragma omp scan inclusive(length)
        travelled[i] = length;
    }
}
