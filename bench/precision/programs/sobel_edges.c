// tolerance: 1e-5
// The strength of the edges in an image: a 3 by 3 stencil and a square root.
#include "harness.h"

enum { N = 20 };

static float image[N][N] NOTE("scalar(range(0, 1))");
static float edges[N][N] NOTE("target('edges') scalar()");

KERNEL kernel_edges(void) {
    for (int i = 1; i < N - 1; i++) {
        const float *up = image[i - 1], *row = image[i], *down = image[i + 1];
        for (int j = 1; j < N - 1; j++) {
            float gx =
                up[j + 1] - up[j - 1] + 2 * (row[j + 1] - row[j - 1]) + down[j + 1] - down[j - 1];
            float gy = down[j - 1] - up[j - 1] + 2 * (down[j] - up[j]) + down[j + 1] - up[j + 1];
            edges[i][j] = fminf(sqrtf(gx * gx + gy * gy), 3);
        }
    }
}

int main(int argc, char **argv) {
    for (int j = 0; j < N; j++)
        FILL(image[j], N, 0.5F + 0.5F * noise());
    for (int r = repeats(argc, argv); r > 0; r--)
        kernel_edges();
    for (int j = 0; j < N; j++)
        PRINT(edges[j], N);
}
