// A logarithm that its test skips sets no errno, even where LLVM would like to run it regardless.
// RUN: %weftcc -O2 %s -lm -o %t && %t
// RUN: %weftcc -O3 -fno-weft-vectorize %s -lm -o %t && %t
// RUN: %weftcc -O2 -flto %s -lm -o %t && %t
// RUN: %weftcc -O2 -flto=thin %s -lm -o %t && %t
// RUN: %if avx2 %{ %weftcc -O3 -march=x86-64-v3 %s -lm -o %t && %t %}
#include <errno.h>
#include <math.h>

__attribute__((noinline)) void potential(int n, int m, const float *source, const float *at,
                                         float *field) {
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < m; k++) {
            if (at[i] > 0)
                sum += logf(at[i]);
            sum += at[i] - source[k];
        }
        field[i] = sum;
    }
}

__attribute__((noinline)) void compress(int n, const float *pairs, const float *weight, float *y) {
    for (int i = 0; i < n; i++) {
        float sum = pairs[2 * i] * weight[0] + pairs[2 * i + 1] * weight[1];
        if (sum > 0)
            sum += logf(sum);
        y[i] = sum;
    }
}

__attribute__((noinline)) double decibels(double power) {
    return power > 0 ? log10(power) : -1;
}

__attribute__((optnone)) int main(void) {
    float source[10] = {0}, at[40] = {2, -1, 0}, field[40];
    errno = 0;
    compress(20, at, at, field);
    potential(40, 10, source, at, field);
    potential(2, 10, source, at, field);
    return decibels(-1) != -1 || errno != 0 || field[1] != -10;
}
