/* Statistics of columns, and recurrences along columns and rows. */
#include "nests.h"

#include <math.h>

void covariance(int n, const double data[n][n], double *mean, double cov[n][n]) {
    for (int j = 0; j < n; j++) {
        mean[j] = 0;
        for (int k = 0; k < n; k++)
            mean[j] += data[k][j];
        mean[j] /= n;
    }
    for (int i = 0; i < n; i++)
        for (int j = i; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < n; k++)
                sum += (data[k][i] - mean[i]) * (data[k][j] - mean[j]);
            cov[i][j] = cov[j][i] = sum / (n - 1);
        }
}

void standardize(int n, const double *data, double *scores) {
    for (int j = 0; j < n; j++) {
        double mean = 0, variance = 0;
        for (int i = 0; i < n; i++)
            mean += data[i * n + j];
        mean /= n;
        for (int i = 0; i < n; i++)
            variance += (data[i * n + j] - mean) * (data[i * n + j] - mean);
        double deviation = sqrt(variance / n);
        for (int i = 0; i < n; i++)
            scores[i * n + j] = (data[i * n + j] - mean) / deviation;
    }
}

void column_prefix(int n, const double *a, double *sums) {
    for (int j = 0; j < n; j++) {
        sums[j] = a[j];
        for (int i = 1; i < n; i++)
            sums[i * n + j] = sums[(i - 1) * n + j] + a[i * n + j];
    }
}

/* One half of a step of the alternating-direction method. */
void column_tridiagonal(int n, const double mixing[n][n], double upper[n][n], double u[n][n]) {
    for (int j = 0; j < n; j++) {
        upper[0][j] = 0;
        for (int i = 1; i < n; i++) {
            double pivot = 1 + mixing[i][j] * (2 - upper[i - 1][j]);
            upper[i][j] = mixing[i][j] / pivot;
            u[i][j] = (u[i][j] + mixing[i][j] * u[i - 1][j]) / pivot;
        }
        for (int i = n - 2; i > 0; i--)
            u[i][j] += upper[i][j] * u[i + 1][j];
    }
}

void row_smoothing(int n, const double *a, double *smooth) {
    for (int i = 0; i < n; i++) {
        double level = 0;
        for (int j = 0; j < n; j++) {
            level = 0.75 * level + 0.25 * a[i * n + j];
            smooth[i * n + j] = level;
        }
    }
}
