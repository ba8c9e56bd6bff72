/* Convolutions and stencils. */
#include "nests.h"

void fir(int n, int taps, const double *signal, const double *weight, double *filtered) {
    for (int i = 0; i + taps <= n; i++) {
        double sum = 0;
        for (int k = 0; k < taps; k++)
            sum += weight[k] * signal[i + k];
        filtered[i] = sum;
    }
}

void convolution(int n, int size, const double *image, const double *weight, double *filtered) {
    for (int y = 0; y <= n - size; y++)
        for (int x = 0; x <= n - size; x++) {
            double sum = 0;
            for (int dy = 0; dy < size; dy++)
                for (int dx = 0; dx < size; dx++)
                    sum += weight[dy * size + dx] * image[(y + dy) * n + x + dx];
            filtered[y * n + x] = sum;
        }
}

void jacobi(int n, const double a[n][n], double b[n][n]) {
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            b[i][j] = 0.25 * (a[i - 1][j] + a[i][j - 1] + a[i][j + 1] + a[i + 1][j]);
}

/* Both loops carry a dependence. */
void gauss_seidel(int n, double a[n][n]) {
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            a[i][j] = 0.25 * (a[i - 1][j] + a[i][j - 1] + a[i][j + 1] + a[i + 1][j]);
}
