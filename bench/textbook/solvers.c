/* Triangular solves, with a right-hand side in each column of B, and factorizations. */
#include "nests.h"

#include <math.h>

void forward_substitution(int n, const double l[n][n], double b[n][n]) {
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++) {
            double rest = b[i][j];
            for (int k = 0; k < i; k++)
                rest -= l[i][k] * b[k][j];
            b[i][j] = rest / l[i][i];
        }
}

void back_substitution(int n, const double *u, double *b) {
    for (int i = n - 1; i >= 0; i--)
        for (int j = 0; j < n; j++) {
            for (int k = i + 1; k < n; k++)
                b[i * n + j] -= u[i * n + k] * b[k * n + j];
            b[i * n + j] /= u[i * n + i];
        }
}

void doolittle(int n, double a[n][n]) {
    for (int i = 0; i < n; i++) {
        for (int j = i; j < n; j++)
            for (int k = 0; k < i; k++)
                a[i][j] -= a[i][k] * a[k][j];
        for (int j = i + 1; j < n; j++) {
            for (int k = 0; k < i; k++)
                a[j][i] -= a[j][k] * a[k][i];
            a[j][i] /= a[i][i];
        }
    }
}

/* The upper factor, row by row. */
void cholesky(int n, double a[n][n]) {
    for (int i = 0; i < n; i++) {
        for (int j = i; j < n; j++) {
            double rest = a[i][j];
            for (int k = 0; k < i; k++)
                rest -= a[k][i] * a[k][j];
            a[i][j] = rest;
        }
        double root = sqrt(a[i][i]);
        for (int j = i; j < n; j++)
            a[i][j] /= root;
    }
}

/* Makes the columns orthonormal. */
void gram_schmidt(int n, double *a) {
    for (int k = 0; k < n; k++) {
        double norm = 0;
        for (int i = 0; i < n; i++)
            norm += a[i * n + k] * a[i * n + k];
        norm = sqrt(norm);
        for (int i = 0; i < n; i++)
            a[i * n + k] /= norm;
        for (int j = k + 1; j < n; j++) {
            double along = 0;
            for (int i = 0; i < n; i++)
                along += a[i * n + k] * a[i * n + j];
            for (int i = 0; i < n; i++)
                a[i * n + j] -= along * a[i * n + k];
        }
    }
}
