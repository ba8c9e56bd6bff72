/* A sparse matrix in compressed rows, times a vector.
 * Kind: inner trip counts that differ by lane; nothing but gathers. */

void kernel(int rows, const int *restrict row_start, const int *restrict column,
            const float *restrict value, const float *restrict x, float *restrict y) {
#pragma omp simd
    for (int row = 0; row < rows; row++) {
        float sum = 0.0f;
        for (int k = row_start[row]; k < row_start[row + 1]; k++)
            sum += value[k] * x[column[k]];
        y[row] = sum;
    }
}
