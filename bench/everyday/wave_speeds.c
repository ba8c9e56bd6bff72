/* Flood modelling: how fast a wave crosses each cell. A negative depth would set errno. */
#include "kernels.h"

#include <math.h>

void wave_speeds(int n, const float *velocity, const float *depth, float *speed) {
    for (int i = 0; i < n; i++)
        speed[i] = fabsf(velocity[i]) + sqrtf(9.81f * depth[i]);
}
