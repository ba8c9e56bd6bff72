/* Layer normalization of every row of a row-major matrix.
 * Kind: three passes along a short row, so that lanes lie a whole row apart in memory. */
#include <math.h>

void kernel(int rows, int columns, const float *restrict input, const float *restrict gain,
            const float *restrict bias, float *restrict output) {
#pragma omp simd
    for (int r = 0; r < rows; r++) {
        const float *row = input + r * columns;
        float mean = 0.0f;
        for (int c = 0; c < columns; c++)
            mean += row[c];
        mean /= columns;

        float variance = 0.0f;
        for (int c = 0; c < columns; c++)
            variance += (row[c] - mean) * (row[c] - mean);
        float scale = 1.0f / sqrtf(variance / columns + 1e-5f);

        for (int c = 0; c < columns; c++)
            output[r * columns + c] = (row[c] - mean) * scale * gain[c] + bias[c];
    }
}
