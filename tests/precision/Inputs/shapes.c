// tolerance: 1e-5
// The places that annotations stand in, and the ways that C lays out and passes data.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NOTE(text) __attribute__((annotate(text)))
#define KERNEL __attribute__((noinline)) static void

static volatile int dial = 7;
static float out[16] NOTE("scalar()");

typedef struct {
    float re, im;
} Complex;

typedef struct {
    char name[6];
    float level NOTE("scalar(range(0, 10))");
    double history[5];
    float *spill;
} Channel;

static const float sparse[100] NOTE("scalar()") = {0.5F, -1.25F};
static const Complex roots[40] NOTE("struct[scalar(), scalar()]") = {{1, 0}, {0.6F, 0.8F}};

static Complex multiply(Complex a, Complex b) {
    return (Complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static float mean(Channel copy) {
    for (int i = 1; i < 5; i++)
        copy.history[0] += copy.history[i];
    return (float)(copy.history[0] / 5);
}

KERNEL kernel_structs(int pick NOTE("scalar(range(0, 8) final)")) {
    Complex z = multiply(roots[1], multiply(roots[pick % 2], roots[1]));
    out[0] = z.re;
    out[1] = z.im;

    float spilled[3] = {0.25F, 0.5F, 4};
    Channel a = {"left", (float)pick, {0}, spilled}, b;
    for (int i = 0; i < 5; i++)
        a.history[i] = a.level * sparse[i];
    b = a;
    b.spill[1] += b.level;
    out[2] = mean(b) + (float)b.history[0];
    out[3] = spilled[1] + spilled[2];
}

KERNEL kernel_heap(int n NOTE("scalar(range(1, 8))")) {
    float **rows NOTE("scalar(range(-4, 4))") = malloc(n * sizeof *rows);
    float line[n];
    for (int i = 0; i < n; i++) {
        rows[i] = calloc(n, sizeof **rows);
        rows[i][i] = 0.5F * i;
    }
    memcpy(line, rows[n - 1], sizeof line);
    float sum = 0;
    for (float *p = line; p < line + n; p++)
        sum = fmaxf(sum, *p);
    out[4] = sum + rows[2][2] + rows[2][3];
    for (int i = 0; i < n; i++)
        free(rows[i]);
    free(rows);
}

NOTE("scalar(range(-100, 100))") static float square(float x) {
    return x * x;
}

KERNEL kernel_spellings(int k NOTE("scalar(range(0,9)disabled)")) {
#pragma clang attribute push(NOTE("scalar()"), apply_to = variable)
    float tiny = k * 1e-9F, large = k * 1e6F;
#pragma clang attribute pop
    static float kept NOTE("range 0 1") = 0.75F;
    float byte NOTE("scalar(type(unsigned 8 5) range(0, 7))") = 0.5F * k;
    double precise NOTE("scalar(type(64 54))") = k / 3.0;
    out[5] = square(tiny * 1e9F) / 10 + square(0.001F * k) + large / 1e6F;
    out[6] = kept * byte + (float)precise;
    out[7] = floorf(-0.375F * k) + ceilf(k / 3.0F) + (float)(int)(-0.5F * k * kept);
    float ratio NOTE("scalar(range(-20, 20))") = out[6] / (k - 4.5F);
    out[8] = ratio + powf(2, kept) + powf(kept, 2);
}

int main(void) {
    kernel_structs(dial);
    kernel_heap(dial);
    kernel_spellings(dial);
    for (int i = 0; i < 9; i++)
        printf("%.9g\n", out[i]);
}
