// tolerance: 1e-5
// The 8 by 8 cosine transform of JPEG, by rows and then by columns.
#include "harness.h"

enum { N = 8 };

static float basis[N * N] NOTE("scalar(range(-0.5, 0.5))");
static float pixels[N * N] NOTE("scalar(range(-128, 128))");
static float spectrum[N * N] NOTE("target('spectrum') scalar()");

static void transform_and_transpose(const float *from, float *to) {
    for (int row = 0; row < N; row++) {
        for (int u = 0; u < N; u++) {
            float sum = 0;
            for (int x = 0; x < N; x++)
                sum += from[row * N + x] * basis[u * N + x];
            to[u * N + row] = sum;
        }
    }
}

KERNEL kernel_dct(void) {
    float halfway[N * N];
    transform_and_transpose(pixels, halfway);
    transform_and_transpose(halfway, spectrum);
}

int main(int argc, char **argv) {
    for (int u = 0; u < N; u++)
        FILL(basis + u * N, N, (u ? 0.5F : 0.35355339F) * cosf((2 * i + 1) * u * 0.19634954F));
    FILL(pixels, N * N, 127 * noise());
    for (int r = repeats(argc, argv); r > 0; r--)
        kernel_dct();
    PRINT(spectrum, N * N);
}
