/* From imaging and geophysics. */
#include "nests.h"

void rotate_image(int width, int height, const uint8_t *from, uint8_t *to) {
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            to[x * height + (height - 1 - y)] = from[y * width + x];
}

void edge_strength(int n, const float image[n][n], float dx[n][n], float dy[n][n],
                   float strength[n][n]) {
    for (int y = 1; y < n - 1; y++)
        for (int x = 1; x < n - 1; x++)
            dx[y][x] = image[y][x + 1] - image[y][x - 1];
    for (int x = 1; x < n - 1; x++)
        for (int y = 1; y < n - 1; y++)
            dy[y][x] = image[y + 1][x] - image[y - 1][x];
    for (int y = 1; y < n - 1; y++)
        for (int x = 1; x < n - 1; x++)
            strength[y][x] = dx[y][x] * dx[y][x] + dy[y][x] * dy[y][x];
}

void diffuse_volume(int n, int steps, float u[n][n][n], float v[n][n][n]) {
    for (int t = 0; t < steps; t += 2) {
        for (int z = 1; z < n - 1; z++)
            for (int y = 1; y < n - 1; y++)
                for (int x = 1; x < n - 1; x++)
                    v[z][y][x] = 0.4f * u[z][y][x] +
                                 0.1f * (u[z - 1][y][x] + u[z + 1][y][x] + u[z][y - 1][x] +
                                         u[z][y + 1][x] + u[z][y][x - 1] + u[z][y][x + 1]);
        for (int z = 1; z < n - 1; z++)
            for (int y = 1; y < n - 1; y++)
                for (int x = 1; x < n - 1; x++)
                    u[z][y][x] = 0.4f * v[z][y][x] +
                                 0.1f * (v[z - 1][y][x] + v[z + 1][y][x] + v[z][y - 1][x] +
                                         v[z][y + 1][x] + v[z][y][x - 1] + v[z][y][x + 1]);
    }
}
