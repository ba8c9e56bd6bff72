/* A linear predictor for each frame of speech, by the Levinson-Durbin recursion. The frames'
 * autocorrelations are stored lag by lag.
 * Kind: a uniform triangular nest over a private array, which is updated from both ends. */

#define MAX_ORDER 32

void kernel(int frames, int order, const float *restrict correlation, float *restrict predictor) {
#pragma omp simd
    for (int f = 0; f < frames; f++) {
        float a[MAX_ORDER];
        float error = correlation[f];
        for (int m = 0; m < order; m++) {
            float residual = correlation[(m + 1) * frames + f];
            for (int j = 0; j < m; j++)
                residual -= a[j] * correlation[(m - j) * frames + f];
            /* A silent frame has nothing to predict. */
            float reflection = error > 0.0f ? residual / error : 0.0f;
            for (int low = 0, high = m - 1; low <= high; low++, high--) {
                float first = a[low], last = a[high];
                a[low] = first - reflection * last;
                a[high] = last - reflection * first;
            }
            a[m] = reflection;
            error *= 1.0f - reflection * reflection;
        }
        for (int j = 0; j < order; j++)
            predictor[j * frames + f] = a[j];
    }
}
