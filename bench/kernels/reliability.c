/* The chance that at least `needed` of a system's independent parts work, for many systems.
 * Kind: a triangular update of a private array of floats, and a sum over a part that varies. */

#define MAX_PARTS 32

void kernel(int systems, int parts, const float *restrict works, const int *restrict needed,
            float *restrict chance) {
#pragma omp simd
    for (int s = 0; s < systems; s++) {
        float exactly[MAX_PARTS + 1];
        exactly[0] = 1.0f;
        for (int part = 0; part < parts; part++) {
            float p = works[part * systems + s];
            exactly[part + 1] = exactly[part] * p;
            for (int k = part; k > 0; k--)
                exactly[k] = exactly[k] * (1.0f - p) + exactly[k - 1] * p;
            exactly[0] *= 1.0f - p;
        }
        float sum = 0.0f;
        for (int k = needed[s]; k <= parts; k++)
            sum += exactly[k];
        chance[s] = sum;
    }
}
