// tolerance: 1e-5
// Cholesky factorization: inner products, divisions and square roots.
#include "harness.h"

enum { N = 16 };

static float matrix[N][N] NOTE("scalar(range(-1, 20))");
static float lower[N][N] NOTE("target('lower') scalar(range(-5, 5) final)");

KERNEL kernel_factor(void) {
    for (int j = 0; j < N; j++) {
        float square NOTE("scalar(range(0, 20) final)") = matrix[j][j];
        for (int k = 0; k < j; k++)
            square -= lower[j][k] * lower[j][k];
        float pivot NOTE("scalar(range(1, 5) final)") = sqrtf(square);
        lower[j][j] = pivot;
        for (int i = j + 1; i < N; i++) {
            float sum = matrix[i][j];
            for (int k = 0; k < j; k++)
                sum -= lower[i][k] * lower[j][k];
            lower[i][j] = sum / pivot;
        }
    }
}

int main(int argc, char **argv) {
    for (int j = 0; j < N; j++)
        FILL(matrix[j], j + 1, noise() + (i == j ? 18.0F : 0.0F));
    for (int r = repeats(argc, argv); r > 0; r--)
        kernel_factor();
    for (int j = 0; j < N; j++)
        PRINT(lower[j], j + 1);
}
