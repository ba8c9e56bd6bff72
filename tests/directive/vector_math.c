// Math functions in a simd loop come from libmvec, or the library that -fveclib= names.
// REQUIRES: avx2
// RUN: for flags in '' -fno-math-errno -fveclib=libmvec; do \
// RUN:   %weftcc -O2 -mavx2 -fopenmp-simd $flags -c %s -o %t.o && llvm-nm -ju %t.o | FileCheck %s && \
// RUN:   clang %t.o -lm -o %t && %t 4 || exit 1; done
// RUN: %weftcc -O2 -mavx2 -fopenmp-simd -fveclib=SVML -S %s -o - | grep __svml_tanf8 > /dev/null
// RUN: %weftcc -O2 -mavx2 -fopenmp-simd -fveclib=none %s -lm -o %t && %t 0
// RUN: %weftcc -O2 -mavx2 -fopenmp-simd -fveclib=none -flto=thin -c %s -o %t.o
// RUN: %release_bin/weftcc -O2 -flto=thin %t.o -lm -o %t && %t 0
// CHECK-DAG: _ZGVdN8v_tanf
// CHECK-DAG: _ZGVdN4vv_pow
#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { N = 1001 };
float in[N], tangents[N], logarithms[N];
double powers[N];

__attribute__((noinline)) void compute(int n) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        tangents[i] = tanf(in[i]);
        if (in[i] > 0)
            logarithms[i] = log1pf(in[i]);
        powers[i] = pow(1.5, in[i]);
    }
}

// The argument is the error allowed, in units in the last place.
__attribute__((optnone)) int main(int count, char **words) {
    long ulps = strtol(words[count - 1], NULL, 10);
    for (int i = 0; i < N; i++)
        in[i] = (float)(i - 300) / 37;
    compute(N);
    for (int i = 0; i < N; i++) {
        double logarithm = in[i] > 0 ? log1pf(in[i]) : 0;
        if (fabsf(tangents[i] - tanf(in[i])) > ulps * FLT_EPSILON * fabsf(tangents[i]) ||
            fabs(logarithms[i] - logarithm) > ulps * FLT_EPSILON * fabs(logarithm) ||
            fabs(powers[i] - pow(1.5, in[i])) > ulps * DBL_EPSILON * powers[i])
            return 1;
    }
    return 0;
}
