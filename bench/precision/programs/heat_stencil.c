// tolerance: 1e-5
// Heat spreading over a plate: a five-point stencil between two buffers.
#include "harness.h"

enum { N = 24 };

static float plate[N][N] NOTE("target('plate') scalar(range(0, 100) final)");
static float next[N][N] NOTE("scalar(range(0, 100) final)");

static void relax(float from[N][N], float to[N][N]) {
    for (int i = 1; i < N - 1; i++)
        for (int j = 1; j < N - 1; j++)
            to[i][j] = 0.2F * (from[i][j] + from[i - 1][j] + from[i + 1][j] + from[i][j - 1] +
                               from[i][j + 1]);
}

KERNEL kernel_heat(void) {
    relax(plate, next);
    relax(next, plate);
}

int main(int argc, char **argv) {
    for (int j = 0; j < N; j++)
        FILL(plate[j], N, next[j][i] = 50 + 50 * noise());
    for (int r = repeats(argc, argv); r > 0; r--)
        kernel_heat();
    for (int j = 0; j < N; j++)
        PRINT(plate[j], N);
}
