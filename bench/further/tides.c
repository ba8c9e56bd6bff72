/* The highest tide along a coast from harmonic constituents, and when each place first floods.
 * Kind: sinf in a short inner loop; a conditional store; a maximum over the outer loop. */
#include <math.h>

/* Constituent k of place i is at [k * n + i]. A place that stays dry keeps its `first_flood`. */
float kernel(int n, int constituents, int hours, const float *restrict speed,
             const float *restrict amplitude, const float *restrict phase,
             const float *restrict wall, int *restrict first_flood) {
    float highest = 0.0f;
#pragma omp simd reduction(max : highest)
    for (int i = 0; i < n; i++) {
        int flooded = 0;
        for (int hour = 0; hour < hours; hour++) {
            float level = 0.0f;
            for (int k = 0; k < constituents; k++)
                level += amplitude[k * n + i] * sinf(speed[k] * hour + phase[k * n + i]);
            if (level > highest)
                highest = level;
            if (!flooded && level > wall[i]) {
                first_flood[i] = hour;
                flooded = 1;
            }
        }
    }
    return highest;
}
