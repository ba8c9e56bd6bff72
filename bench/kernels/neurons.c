/* Spikes of Izhikevich neurons under a shared stimulus.
 * Kind: a uniform recurrence with a branch that differs by lane, and is rarely taken. */

void kernel(int n, int steps, const float *restrict stimulus, const float *restrict gain,
            const float *restrict recovery, const float *restrict jump, int *restrict spikes) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float v = -65.0f, u = -13.0f;
        int count = 0;
        for (int t = 0; t < steps; t++) {
            v += 0.25f * ((0.04f * v + 5.0f) * v + 140.0f - u + gain[i] * stimulus[t]);
            u += 0.25f * recovery[i] * (0.2f * v - u);
            if (v >= 30.0f) {
                v = -65.0f;
                u += jump[i];
                count++;
            }
        }
        spikes[i] = count;
    }
}
