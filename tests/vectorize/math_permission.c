// Results differ from the scalar library's only where the user has allowed that.
//
// DEFINE: %{build} = %weftcc -O2 -fopenmp-simd -fweft-lanes=8 %s -lm -o %t
// RUN: %{build} -Werror=weft-not-vectorized && %t | FileCheck %s --check-prefixes=CHECK,DIRECTIVE
// RUN: %{build} -fno-math-errno && %t | FileCheck %s --check-prefixes=CHECK,DIRECTIVE
// RUN: %{build} -fapprox-func && %t | FileCheck %s --check-prefixes=CHECK,APPROXIMATE
// RUN: %{build} -fapprox-func -fveclib=none && %t | FileCheck %s --check-prefixes=CHECK,NONE
// RUN: %weftcc -O2 -fopenmp-simd -DREADS_ERRNO -c %s -o %t.o 2>&1 | \
// RUN:   FileCheck %s --check-prefix=ERRNO
#define _GNU_SOURCE
#include <errno.h>
#include <math.h>
#include <stdio.h>

enum { COUNT = 256 };
static float in[COUNT], out[COUNT];

static void tell(const char *name, float (*volatile library)(float)) {
    int differences = 0;
    for (int i = 0; i < COUNT; i++)
        differences += out[i] != library(in[i]);
    printf("%s: %s\n", name, differences ? "approximate" : "exact");
}

int main(void) {
    for (int i = 0; i < COUNT; i++)
        in[i] = (float)i / 37;

#pragma omp simd
    for (int i = 0; i < COUNT; i++)
        out[i] = expf(in[i]);
    tell("simd", expf);
    // DIRECTIVE: simd: approximate
    // APPROXIMATE: simd: approximate
    // NONE: simd: exact

#pragma omp simd
    for (int i = 0; i < COUNT; i++) {
        float cosine;
        sincosf(in[i], &out[i], &cosine);
    }
    tell("sincos", sinf);
    // DIRECTIVE: sincos: approximate
    // APPROXIMATE: sincos: approximate
    // NONE: sincos: exact

    // This pragma vouches for nothing.
#pragma clang loop vectorize(enable)
    for (int i = 0; i < COUNT; i++)
        out[i] = expf(in[i]);
    tell("enable", expf);
    // DIRECTIVE: enable: exact
    // APPROXIMATE: enable: approximate
    // NONE: enable: exact

#pragma omp simd
    for (int i = 0; i < COUNT; i++) {
        float picked = 0;
        for (int k = 0; k < COUNT; k++) {
            float shared = expf(in[k]);
            picked = k == i ? shared : picked;
        }
        out[i] = picked;
    }
    tell("uniform", expf);
    // CHECK: uniform: exact
}

#ifdef READS_ERRNO
void errors(int n, const float *x, float *y, int *error) {
    // ERRNO: :[[@LINE+1]]:{{.*}}warning: {{.*}}it may use errno, which its math calls set
#pragma omp simd
    for (int i = 0; i < n; i++) {
        y[i] = logf(x[i]);
        error[i] = errno;
    }
}
#endif
