/* The nests of this folder, with those in C++ and Fortran last. */
#ifndef NESTS_H
#define NESTS_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    int rows, columns;
    double *data;
} Matrix;

void eliminate(int n, double *a, int lda);
void lower_cholesky(int n, double a[n][n]);
void shortest_paths(int n, int *distance);

void box_blur(int width, int height, const float *image, float *blurred);
void fit_gradient(int n, const double a[n][n], const double *x, double *residual, double *gradient);
void momentum_step(long count, float rate, const float *gradient, float *velocity, float *weight);
void heat_steps(int n, int steps, double u[n][n], double next[n][n]);
void field_steps(int nx, int ny, int steps, float *ez, float *hx, float *hy);

void scaled_product(int rows, int columns, int depth, double alpha, const double *a, int lda,
                    const double *b, int ldb, double beta, double *c, int ldc);
void outer_products(size_t samples, size_t features, const float *x, float *moments);
void two_legs(int n, const int first[n][n], const int second[n][n], int fare[n][n]);
void quantized_layer(int batch, int inputs, int outputs, const uint8_t *x, const int8_t *weight,
                     int32_t *y);
void rank_update(int n, const double a[n][n], double c[n][n]);
void struct_product(const Matrix *a, const Matrix *b, Matrix *c);
void pointer_product(int n, double **a, double **b, double **c);
void convolution_layer(int channels, int side, const float in[channels][side + 2][side + 2],
                       const float weight[channels][channels][3][3],
                       float out[channels][side][side]);

void catchment(int days, const float *rain, const float *warmth, float *inflow, float *storage);
void upwind_flux(int n, const double speed[n][n], double flux[n][n], double density[n][n]);
void attenuate(int levels, int columns, const double *opacity, double *light, double *absorbed);
void edit_distance(int n, int m, const char *s, const char *t, int d[n + 1][m + 1]);
void over_relax(int n, int sweeps, double omega, const double *charge, double *potential);

void parallel_product(int n, const float *a, const float *b, float *c);

void transpose(size_t rows, size_t columns, const float *from, float *to);
void symmetric_vector(int n, const double a[n][n], const double *x, double *y);

__attribute__((weak)) void fill_containers(int n, const double *a, const double *b);
void vector_product(double *c);
void grid_product(double *c);

void fortran_matmul(int n, const double *a, const double *b, double *c);
void fortran_shapes(int n, const double *a, const double *b, double *c);
void fortran_statements(int n, const double *density, const double *momentum, double *energy,
                        double *speed, double *pressure);
void fortran_concurrent(int n, const double *u, double *laplacian);

#endif
