// Vector code calls libmvec only where that is allowed and there, and then it is linked.
// REQUIRES: avx2
// RUN: %fresh_folder
// DEFINE: %{build} = %release_bin/weftcc -O2 -fopenmp-simd -fweft-lanes=4 -fPIC
// DEFINE: %{load} = %python -c 'import ctypes, math; ctypes.CDLL("./a.out")'
// RUN: %{build} -c %s -o a.o && llvm-nm a.o | grep _ZGV.*_tan
// RUN: %weftcc -shared a.o && %{load}
// RUN: %weftcc -shared -Wl,--no-undefined -lm a.o
// RUN: %{build} -fveclib=none -shared %s && llvm-readelf -d a.out | not grep mvec
//
// Under these flags glibc's header declares the variants itself.
// RUN: %{build} -ffast-math -fopenmp -fno-builtin -fveclib=none -w -S %s -o - | not grep _ZGV
// RUN: %{build} -fp-model consistent -S %s -o - | not grep _ZGV
//
// Other C libraries, as musl-clang or a cross build names them.
// RUN: mkdir -p root/usr/include && echo 'double tan(double), pow(double, double);' > root/usr/include/math.h
// RUN: touch root/usr/include/features.h
// RUN: %weftcc -O2 -fopenmp-simd -fweft-lanes=4 -nostdinc -isystem root/usr/include -S %s -o - | not grep _ZGV
// RUN: %weftcc -### --sysroot=root -shared a.o 2>&1 | not grep lmvec
// RUN: printf '#define\t__GLIBC_MINOR__\t28\n' > root/usr/include/features.h
// RUN: %{build} --sysroot root -S %s -o a.s && grep _ZGV.*_pow a.s && not grep _ZGV.*_tan a.s
#include <math.h>

void compute(int n, const double *x, double *y) {
#pragma omp simd
    for (int i = 0; i < n; i++)
        y[i] = pow(x[i], tan(y[i]));
}
