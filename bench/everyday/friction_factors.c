/* Pipe networks: fits for three regimes of flow, as they were carried over from Fortran 66. */
#include "kernels.h"

void friction_factors(int n, const float *reynolds, const float *roughness, float *factor) {
    for (int i = 0; i < n; i++) {
        float re = reynolds[i], f;
        if (re < 4000) {
            if (re > 2300 && roughness[i] > 0.01f)
                goto turbulent;
            f = 64 / re;
        } else {
            if (roughness[i] * re > 3500) {
                f = 0.02f + 1.1f * roughness[i];
                goto done;
            }
        turbulent:
            f = 0.012f + 0.9f * roughness[i] + 260 / (re + 5500);
        }
    done:
        factor[i] = f;
    }
}
