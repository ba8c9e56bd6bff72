// What programs count on, though a bound in ulp does not promise it.
//
// DEFINE: %{simd} = -O2 -fopenmp-simd -Werror=weft-not-vectorized %s -lm -o %t
// RUN: %weftcc -fweft-lanes=4 %{simd} && %t
// RUN: %if avx2 %{ %release_bin/weftcc -march=x86-64-v3 %{simd} && %t %}
// RUN: %if avx2 %{ %release_bin/weftcc -march=x86-64-v3 -ffast-math %{simd} && %t %}
#include <math.h>
#include <stdio.h>

enum { CAPACITY = 1 << 18, FEW = 192 };
static double inputs[CAPACITY], results[CAPACITY];
static int failures;

// Computes `formula` of each x in a simd loop, and then tests each result y.
#define EXPECT(type, count, formula, condition)                                                    \
    do {                                                                                           \
        _Pragma("omp simd") for (int i = 0; i < count; i++) {                                      \
            type x = (type)inputs[i];                                                              \
            results[i] = formula;                                                                  \
        }                                                                                          \
        for (int i = 0; i < count; i++) {                                                          \
            double x = inputs[i], y = results[i];                                                  \
            if (!(condition) && failures++ < 20)                                                   \
                printf("%s is %a at %a\n", #formula, y, x);                                        \
        }                                                                                          \
    } while (0)

static void fill(double first, double step) {
    for (int i = 0; i < FEW; i++)
        inputs[i] = first + i * step;
}

// Every float where sinf or cosf is within a few ulp of 1 or -1, as far as they are inlined.
static int fill_with_peaks(void) {
    int count = 0;
    for (double peak = M_PI_2; peak < 0x1p17; peak += M_PI_2)
        for (float x = (float)(peak - 6e-4); x < peak + 6e-4 && count < CAPACITY;
             x = nextafterf(x, 1e9f))
            if (x > peak - 6e-4)
                inputs[count++] = x;
    for (float x = 0; x < 6e-4f && count < CAPACITY; x += 0x1p-25f)
        inputs[count++] = x;
    return count;
}

int main(void) {
    fill(0, 0);
    EXPECT(float, FEW, expf(x), y == 1);
    EXPECT(double, FEW, exp(x), y == 1);
    EXPECT(float, FEW, cosf(x), y == 1);
    EXPECT(double, FEW, cos(x), y == 1);
    EXPECT(float, FEW, cosf(x) + sinf(x), y == 1);

    fill(M_PI_2, M_PI);
    EXPECT(double, FEW, sin(x), fabs(y) == 1);
    fill(M_PI_2, 0);
    EXPECT(float, FEW, sinf(x), y == 1);
    fill(M_PI, 0);
    EXPECT(float, FEW, cosf(x), y == -1);

    fill(-96, 1);
    EXPECT(float, FEW, exp2f(x), y == ldexp(1, (int)x));
    EXPECT(double, FEW, exp2(x), y == ldexp(1, (int)x));
    EXPECT(float, FEW, tanhf(x), fabs(x) < 10 || fabs(y) == 1);
    EXPECT(double, FEW, tanh(x), fabs(x) < 20 || fabs(y) == 1);

    for (int i = 0; i < FEW; i++)
        inputs[i] = ldexp(1, i - 96);
    EXPECT(float, FEW, log2f(x), y == i - 96);
    EXPECT(double, FEW, log2(x), y == i - 96);

    int peaks = fill_with_peaks();
    EXPECT(float, peaks, sinf(x), fabs(y) <= 1);
    EXPECT(float, peaks, cosf(x), fabs(y) <= 1);
    return failures > 0 || peaks == CAPACITY;
}
