/* American put prices on a binomial lattice.
 * Kind: per-iteration private array, uniform triangular nest. */

#define MAX_STEPS 64

static inline float larger(float a, float b) {
    return a > b ? a : b;
}

void kernel(int n, int steps, float growth, const float *restrict spot,
            const float *restrict strike, const float *restrict up, float *restrict price) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float value[MAX_STEPS + 1];
        float u = up[i], d = 1.0f / u, rung = u * u, k = strike[i];
        float p = (growth - d) / (u - d);
        float w_up = p / growth, w_down = (1.0f - p) / growth;

        float lowest = spot[i];
        for (int j = 0; j < steps; j++)
            lowest *= d;
        float s = lowest;
        for (int j = 0; j <= steps; j++) {
            value[j] = larger(k - s, 0.0f);
            s *= rung;
        }
        for (int level = steps - 1; level >= 0; level--) {
            lowest *= u;
            s = lowest;
            for (int j = 0; j <= level; j++) {
                value[j] = larger(w_up * value[j + 1] + w_down * value[j], k - s);
                s *= rung;
            }
        }
        price[i] = value[0];
    }
}
