/* Positions on elliptic orbits, from Kepler's equation by Newton's method.
 * Kind: a loop until convergence, with libm calls (sinf, cosf) inside it. */
#include <math.h>

void kernel(int n, const float *restrict mean_anomaly, const float *restrict eccentricity,
            float *restrict position) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float e = eccentricity[i], mean = mean_anomaly[i];
        float anomaly = e < 0.8f ? mean : 3.14159265f;
        for (int step = 0; step < 20; step++) {
            float change = (anomaly - e * sinf(anomaly) - mean) / (1.0f - e * cosf(anomaly));
            anomaly -= change;
            if (fabsf(change) < 1e-4f)
                break;
        }
        position[i] = cosf(anomaly) - e;
        position[n + i] = sqrtf(1.0f - e * e) * sinf(anomaly);
    }
}
