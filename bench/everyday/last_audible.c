/* Speech: where the trailing silence of a recording starts. */
#include "kernels.h"

#include <math.h>

int last_audible(const float *samples, int n, float threshold) {
    int last = -1;
    for (int i = 0; i < n; i++)
        if (fabsf(samples[i]) > threshold)
            last = i;
    return last;
}
