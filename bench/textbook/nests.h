/* Textbook loop nests on n by n matrices, with no pragma and no restrict. Some take flat arrays,
 * and some variable-length ones. */
#ifndef NESTS_H
#define NESTS_H

void matrix_product(int n, const double *a, const double *b, double *c);
void product_in_place(int n, const double a[n][n], const double b[n][n], double c[n][n]);
void product_by_rows(int n, const double *a, const double *b, double *c);
void gram(int n, const double *a, double *c);
void triangular_product(int n, const double a[n][n], double b[n][n]);
void matrix_vector(int n, const double *a, const double *x, double *y);
void transposed_vector(int n, const double *a, const double *x, double *y);

void forward_substitution(int n, const double l[n][n], double b[n][n]);
void back_substitution(int n, const double *u, double *b);
void doolittle(int n, double a[n][n]);
void cholesky(int n, double a[n][n]);
void gram_schmidt(int n, double *a);

void covariance(int n, const double data[n][n], double *mean, double cov[n][n]);
void standardize(int n, const double *data, double *scores);
void column_prefix(int n, const double *a, double *sums);
void column_tridiagonal(int n, const double mixing[n][n], double upper[n][n], double u[n][n]);
void row_smoothing(int n, const double *a, double *smooth);

void fir(int n, int taps, const double *signal, const double *weight, double *filtered);
void convolution(int n, int size, const double *image, const double *weight, double *filtered);
void jacobi(int n, const double a[n][n], double b[n][n]);
void gauss_seidel(int n, double a[n][n]);

void floyd_warshall(int n, double distance[n][n]);
void viterbi(int n, int steps, const double *transition, const double *emission, double *score);
void knapsack(int n, const double *value, double best[n][n]);

#endif
