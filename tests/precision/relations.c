// Softmax, normalization and a recursive FFT convert from the ranges of their inputs alone. What
// only looks like them is not held to their ranges.
// RUN: clang %s -lm -o %t.float
// RUN: %weftcc -fprecision-tuning -fweft-precision-traps -fprecision-errors=%t.bounds -Rpass=weft-precision %s -lm -o %t 2> %t.remarks
// RUN: cat %t.bounds %t.remarks | FileCheck %s && %python %S/within_bounds.py %t.bounds %t.float %t
#include <math.h>
#include <stdio.h>
#define NOTE(text) __attribute__((annotate(text)))
#define TARGET(name) NOTE("target('" name "') scalar()")
#define SHOW(name, array)                                                                          \
    for (int i = 0; i < N; i++)                                                                    \
    printf(name " %.9g\n", array[i])

enum { N = 8 };
static volatile signed char sensors[N];

static void softmax(const float *x, float *y, int searched, int summed) {
    float most = x[0], sum = 0;
    for (int i = 1; i < searched; i++)
        if (x[i] > most)
            most = x[i];
    for (int i = 0; i < N; i++)
        y[i] = expf(x[i] - most);
    for (int i = 0; i < summed; i++)
        sum += y[i];
    for (int i = 0; i < N; i++)
        y[i] /= sum;
}

static void standardize(const float *x, float *y, int summed) {
    float mean = 0, variance = 0;
    for (int i = 0; i < N; i++)
        mean += x[i] / N;
    for (int i = 0; i < summed; i++)
        variance += (x[i] - mean) * (x[i] - mean);
    float scale = 1 / sqrtf(variance / N + 1e-2F);
    for (int i = 0; i < N; i++)
        y[i] = (x[i] - mean) * scale;
}

// CHECK-DAG: [[COUNT:[1-9][0-9]*]] of [[COUNT]] operations in `fft` are fixed point
static void fft(const float *x, float *re, float *im, int n, int stride) {
    if (n == 1) {
        *re = *x;
        *im = 0;
        return;
    }
    fft(x, re, im, n / 2, 2 * stride);
    fft(x + stride, re + n / 2, im + n / 2, n / 2, 2 * stride);
    for (int k = 0, m = n / 2; k < n / 2; k++, m++) {
        float c = cosf(-6.2831853F * k / n), s = sinf(-6.2831853F * k / n);
        float a = c * re[m] - s * im[m], b = s * re[m] + c * im[m];
        re[m] = re[k] - a;
        im[m] = im[k] - b;
        re[k] += a;
        im[k] += b;
    }
}

static void run(void) {
    float x[N] NOTE("scalar(range(-20, 20))");
    for (int i = 0; i < N; i++)
        x[i] = sensors[i] % 21;
    // CHECK-DAG: 'softmax': range [0, 1{{(\.0.*)?}}], type(signed 32 {{.*}} error at most
    float p[N] TARGET("softmax");
    softmax(x, p, N, N);
    SHOW("softmax", p);
    float q[N] TARGET("unsearched"), r[N] TARGET("unsummed");
    softmax(x, q, N - 1, N);
    SHOW("unsearched", q);
    softmax(x, r, N, N - 1);
    SHOW("unsummed", r);
    // CHECK-DAG: 'standard': range [-{{[23]\..*}}], type(signed 32
    float z[N] TARGET("standard"), w[N] TARGET("partial");
    standardize(x, z, N);
    SHOW("standard", z);
    standardize(x, w, N - 1);
    SHOW("partial", w);
    // CHECK-DAG: 'spectrum': {{.*}} type(signed 32 {{.*}} error at most
    float re[N] TARGET("spectrum"), im[N];
    fft(x, re, im, N, 1);
    SHOW("spectrum", re);
}

int main(void) {
    for (volatile int round = 0; round < 40; round++) {
        for (int i = 0; i < N; i++)
            sensors[i] = round % 2    ? (round * 7 + i * i * 5) % 41 - 20
                         : i == N - 1 ? round / 2
                                      : -3;
        run();
    }
}
