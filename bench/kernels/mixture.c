/* Log-likelihood of samples under a diagonal Gaussian mixture.
 * Kind: libm calls (expf, logf) in a uniform nest two loops deep. */
#include <math.h>

void kernel(int n, int components, int dims, const float *restrict features,
            const float *restrict mean, const float *restrict precision,
            const float *restrict weight, float *restrict score) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float likelihood = 0.0f;
        for (int k = 0; k < components; k++) {
            float distance = 0.0f;
            for (int d = 0; d < dims; d++) {
                float offset = features[d * n + i] - mean[k * dims + d];
                distance += offset * offset * precision[k * dims + d];
            }
            likelihood += weight[k] * expf(-0.5f * distance);
        }
        score[i] = logf(likelihood);
    }
}
