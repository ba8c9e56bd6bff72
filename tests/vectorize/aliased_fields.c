// A directive says nothing about two pointers to the same struct within one iteration.
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 -fopenmp-simd -fweft-lanes=4 %s -o %t && %t | diff - %t.want
// RUN: %if avx2 %{ %weftcc -O2 -fopenmp-simd -mavx2 %s -o %t && %t | diff - %t.want %}
#include <stdio.h>

typedef struct {
    short left, right;
} Sample;

static void store_then_load(int n, Sample *out, Sample *in) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        out[i].right = (short)i;
        out[i].left = (short)(in[i].left + in[i].right);
    }
}

static void load_around_store(int n, Sample *out, Sample *in) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        out[i].right = (short)(in[i].left + 1);
        out[i].left = (short)(in[i].right * 2);
    }
}

static void store_within_store(int n, Sample *out, Sample *in) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        out[i].left = 1;
        in[i].left = (short)i;
        in[i].right = (short)n;
        out[i].right = 2;
    }
}

int main(void) {
    enum { N = 150 };
    static Sample samples[N];
    void (*volatile kernels[])(int, Sample *, Sample *) = {store_then_load, load_around_store,
                                                           store_within_store};
    for (int k = 0; k < 3; k++) {
        for (int i = 0; i < N; i++)
            samples[i] = (Sample){(short)(i * 3), (short)(1000 - i)};
        kernels[k](N, samples, samples);
        for (int i = 0; i < N; i++)
            printf("%d %d\n", samples[i].left, samples[i].right);
    }
    return 0;
}
