// tolerance: 1e-5
// An in-place FFT of 128 points. Only its input has a range.
#include "harness.h"

enum { BITS = 7, N = 1 << BITS };

static float samples[N] NOTE("scalar(range(-1, 1))");
NOTE("scalar()") static float cosines[N / 2], sines[N / 2], im[N];
static float re[N] NOTE("target('re') scalar()");

KERNEL kernel_fft(void) {
    for (int i = 0; i < N; i++) {
        int reversed = 0;
        for (int bit = 0; bit < BITS; bit++)
            reversed |= (i >> bit & 1) << (BITS - 1 - bit);
        re[reversed] = samples[i];
        im[reversed] = 0;
    }
    for (int half = 1; half < N; half *= 2) {
        for (int k = 0; k < half; k++) {
            float c = cosines[k * (N / 2 / half)], s = sines[k * (N / 2 / half)];
            for (int a = k; a < N; a += 2 * half) {
                int b = a + half;
                float x = c * re[b] + s * im[b], y = c * im[b] - s * re[b];
                re[b] = re[a] - x;
                im[b] = im[a] - y;
                re[a] += x;
                im[a] += y;
            }
        }
    }
}

int main(int argc, char **argv) {
    FILL(samples, N, noise());
    FILL(cosines, N / 2, cosf(6.2831853F * i / N));
    FILL(sines, N / 2, sinf(6.2831853F * i / N));
    for (int r = repeats(argc, argv); r > 0; r--)
        kernel_fft();
    PRINT(re, N);
    PRINT(im, N);
}
