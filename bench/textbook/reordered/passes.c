/* Runs of nests that go over the same data. */
#include "nests.h"

#include <stdlib.h>

void box_blur(int width, int height, const float *image, float *blurred) {
    float *across = malloc(sizeof(float) * width * height);
    if (!across)
        return;
    for (int y = 0; y < height; y++)
        for (int x = 1; x < width - 1; x++)
            across[y * width + x] =
                (image[y * width + x - 1] + image[y * width + x] + image[y * width + x + 1]) / 3;
    for (int y = 1; y < height - 1; y++)
        for (int x = 1; x < width - 1; x++)
            blurred[y * width + x] = (across[(y - 1) * width + x] + across[y * width + x] +
                                      across[(y + 1) * width + x]) /
                                     3;
    free(across);
}

/* The gradient of a least-squares fit. */
void fit_gradient(int n, const double a[n][n], const double *x, double *residual,
                  double *gradient) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            residual[i] -= a[i][j] * x[j];
    for (int j = 0; j < n; j++) {
        gradient[j] = 0;
        for (int i = 0; i < n; i++)
            gradient[j] += a[i][j] * residual[i];
    }
}

void momentum_step(long count, float rate, const float *gradient, float *velocity, float *weight) {
    for (long i = 0; i < count; i++)
        velocity[i] *= 0.9f;
    for (long i = 0; i < count; i++)
        velocity[i] += gradient[i] + 0.001f * weight[i];
    for (long i = 0; i < count; i++)
        weight[i] -= rate * velocity[i];
}

void heat_steps(int n, int steps, double u[n][n], double next[n][n]) {
    for (int t = 0; t < steps; t++) {
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                next[i][j] = u[i][j] + 0.2 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] +
                                              u[i][j + 1] - 4 * u[i][j]);
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                u[i][j] = next[i][j];
    }
}

/* Maxwell's equations on a staggered grid. */
void field_steps(int nx, int ny, int steps, float *ez, float *hx, float *hy) {
    for (int t = 0; t < steps; t++) {
        for (int i = 0; i < nx; i++)
            for (int j = 0; j < ny - 1; j++)
                hx[i * ny + j] -= 0.5f * (ez[i * ny + j + 1] - ez[i * ny + j]);
        for (int i = 0; i < nx - 1; i++)
            for (int j = 0; j < ny; j++)
                hy[i * ny + j] += 0.5f * (ez[(i + 1) * ny + j] - ez[i * ny + j]);
        for (int i = 1; i < nx - 1; i++)
            for (int j = 1; j < ny - 1; j++)
                ez[i * ny + j] += 0.5f * (hy[i * ny + j] - hy[(i - 1) * ny + j] - hx[i * ny + j] +
                                          hx[i * ny + j - 1]);
    }
}
