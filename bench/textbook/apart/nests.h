/* The nests of this folder, with those in C++ and Fortran last. */
#ifndef NESTS_H
#define NESTS_H

#include <stddef.h>
#include <stdint.h>

void gauss_jordan(int n, double **a);
void reflect(int n, const double v[n][n], double a[n][n]);
void change_basis(int n, const double integral[n][n][n], const double coefficient[n][n],
                  double changed[n][n][n]);
void reachable(int n, unsigned char path[n][n]);

void rotate_image(int width, int height, const uint8_t *from, uint8_t *to);
void edge_strength(int n, const float image[n][n], float dx[n][n], float dy[n][n],
                   float strength[n][n]);
void diffuse_volume(int n, int steps, float u[n][n][n], float v[n][n][n]);

void attention_scores(int tokens, int width, float scale, const float *query, const float *key,
                      float *score);
void layer_gradients(unsigned batch, unsigned inputs, unsigned outputs, const float *x,
                     const float *error, float *weight_gradient, float *bias_gradient);
void squared_distances(size_t points, size_t centres, size_t dimensions, const double *point,
                       const double *centre, double *distance);

void local_alignment(int rows, int columns, const char *read, const char *genome, int *score);
void time_warp(int n, int m, const float *x, const float *y, float cost[n][m]);

__attribute__((weak)) void set_transitions(int count, const double *p);
void markov_steps(int n, double *c);

void fortran_factor(int n, double *a);
void fortran_shallow_water(int n, int steps, double *h, double *u, double *v);

#endif
