// tolerance: 1e-6
// The product of a matrix's transpose with its product with a vector, in doubles.
#include "harness.h"

enum { N = 24 };

static double matrix[N][N] NOTE("scalar(range(-1, 1))");
static double x[N] NOTE("scalar(range(-2, 2))");
static double y[N] NOTE("target('y') scalar()");

KERNEL kernel_products(void) {
    for (int j = 0; j < N; j++)
        y[j] = 0;
    for (int i = 0; i < N; i++) {
        double dot = 0;
        for (int j = 0; j < N; j++)
            dot += matrix[i][j] * x[j];
        for (int j = 0; j < N; j++)
            y[j] += matrix[i][j] * dot;
    }
}

int main(int argc, char **argv) {
    for (int j = 0; j < N; j++)
        FILL(matrix[j], N, noise());
    FILL(x, N, 2 * noise());
    for (int r = repeats(argc, argv); r > 0; r--)
        kernel_products();
    PRINT(y, N);
}
