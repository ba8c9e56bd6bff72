/* Nests that go along the rows of one matrix and down the columns of another, or of the same. */
#include "nests.h"

void transpose(size_t rows, size_t columns, const float *from, float *to) {
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++)
            to[j * rows + i] = from[i * columns + j];
}

/* Only the lower half of the matrix is stored. */
void symmetric_vector(int n, const double a[n][n], const double *x, double *y) {
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int j = 0; j < i; j++) {
            sum += a[i][j] * x[j];
            y[j] += a[i][j] * x[i];
        }
        y[i] += sum + a[i][i] * x[i];
    }
}
