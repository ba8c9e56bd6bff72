// Products of eight longs that fit in 52 bits crash LLVM 22's x86 back end unaided, on Intel's
// processors with IFMA, where vectors are kept to 256 bits.
// DEFINE: %{compile} = %weftcc --target=x86_64-linux-gnu -fopenmp-simd -S %s -o -
// RUN: %{compile} -O3 -march=sapphirerapids > %t.s
// RUN: %{compile} -O3 -march=sapphirerapids -mprefer-vector-width=256 | FileCheck %s --implicit-check-not=zmm
// RUN: %{compile} -O2 -march=icelake-client -fno-vectorize > %t.s
// RUN: %{compile} -O0 -march=cannonlake > %t.s
// RUN: %{compile} -O2 -march=znver4 -mtune=tigerlake -mprefer-vector-width=256 > %t.s
// RUN: %{compile} -O2 -march=sapphirerapids -mprefer-vector-width=512 | FileCheck %s --check-prefix=WIDE
//
// DEFINE: %{link} = %weftcc --target=x86_64-linux-gnu -O3 -march=sapphirerapids -fuse-ld=lld \
// DEFINE:     -shared -fPIC -nostdlib %s -o %t.so
// RUN: %{link} -flto
// RUN: %{link} -flto=thin

// CHECK-LABEL: lane_offsets:
// CHECK: {{vfmadd.*ps.*ymm}}
void lane_offsets(int n, int m, const float *restrict a, const float *restrict x,
                  float *restrict y) {
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < m; k++)
            sum += a[i * m + k] * x[k];
        y[i] = sum;
    }
}

// CHECK-LABEL: by_weft:
// CHECK: vpmullq
void by_weft(int n, int m, unsigned long *restrict a, const unsigned short *restrict b) {
#pragma omp simd simdlen(8)
    for (int i = 0; i < n; i++)
        for (int k = 0; k < m; k++)
            a[i] ^= (a[i] >> 30) * b[k * 64L + i];
}

// CHECK-LABEL: by_llvm:
// CHECK: vpmullq
// WIDE-LABEL: by_llvm:
// WIDE: vpmadd52luq {{.*}}zmm
void by_llvm(int n, unsigned long *restrict a, const unsigned short *restrict b) {
#pragma clang loop vectorize_width(8)
    for (int i = 0; i < n; i++)
        a[i] = (a[i] >> 30) * b[i];
}

// CHECK-LABEL: by_hand:
// CHECK: vpmullq
typedef unsigned long Eight __attribute__((vector_size(64)));
void by_hand(Eight *a, const Eight *b) {
    *a = (*a >> 30) * (*b >> 48);
}

// The rewrite stays where it is safe.
// CHECK-LABEL: narrow_enough:
// CHECK: vpmadd52luq
typedef unsigned long Four __attribute__((vector_size(32)));
void narrow_enough(Four *a, const Four *b) {
    *a = (*a >> 30) * (*b >> 48);
}
