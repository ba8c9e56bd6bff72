// Inlined math inside divergent inner loops, with rare arguments in some lanes and a ragged end.
//
// RUN: clang -O0 %s -lm -o %t && %t > %t.expected
// DEFINE: %{check} = -O2 -fopenmp-simd -Werror=weft-not-vectorized %s -lm -o %t && \
// DEFINE:   %t < %t.expected check
// RUN: %weftcc -fweft-lanes=12 %{check}
// RUN: %if avx2 %{ %weftcc -march=x86-64-v3 -fno-math-errno %{check} %}
// RUN: %if avx2 %{ %weftcc -march=x86-64-v4 -mprefer-vector-width=512 -O2 \
// RUN:   -fopenmp-simd -Werror=weft-not-vectorized -fverify-intermediate-code -c %s -o %t.o %}
#include <math.h>
#include <stdio.h>

enum { COUNT = 203 };

__attribute__((noinline)) void compute(int count, const float *in, float *out) {
#pragma omp simd
    for (int i = 0; i < count; i++) {
        float x = in[i], sum = 0;
        for (int k = 0; k < 6; k++) {
            float angle = x * (float)(1 << 3 * k);
            if (k == i % 7)
                break;
            if (k % 2 == i % 2)
                sum += sinf(angle) * cosf(angle) + tanhf(expf(x - (float)k));
            else if (x > 0)
                sum += logf(x) * (float)cos(angle) + cbrtf(angle);
            else
                sum += atanf(powf(x, (float)k)) + fmodf(angle, 3);
        }
        out[i] = sum;
    }
}

int main(int argc, char **argv) {
    float in[COUNT], out[COUNT];
    for (int i = 0; i < COUNT; i++)
        in[i] = i % 13 == 5 ? 1e-41f : i % 17 == 3 ? 0 : (float)(i - 100) * 0.97f;
    compute(COUNT, in, out);

    for (int i = 0; i < COUNT; i++) {
        float expected;
        if (argc == 1)
            printf("%a\n", out[i]);
        else if (scanf("%a", &expected) != 1 || !(fabsf(out[i] - expected) < 1e-3f))
            return printf("element %d is %g\n", i, out[i]), 1;
    }
}
