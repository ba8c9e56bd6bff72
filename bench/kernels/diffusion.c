/* Implicit vertical diffusion in every column of a weather model, by the Thomas algorithm.
 * Kind: double precision; a private array; uniform sweeps down and up. */

#define MAX_LEVELS 64

void kernel(int columns, int levels, const double *restrict mixing, const double *restrict before,
            double *restrict after) {
#pragma omp simd
    for (int c = 0; c < columns; c++) {
        double upper[MAX_LEVELS];
        double below = 0.0, factor = 0.0, value = 0.0;
        for (int k = 0; k < levels; k++) {
            double above = k == levels - 1 ? 0.0 : mixing[k * columns + c];
            double pivot = 1.0 / (1.0 + below + above - below * factor);
            factor = upper[k] = above * pivot;
            value = after[k * columns + c] = (before[k * columns + c] + below * value) * pivot;
            below = above;
        }
        for (int k = levels - 2; k >= 0; k--)
            after[k * columns + c] += upper[k] * after[(k + 1) * columns + c];
    }
}
