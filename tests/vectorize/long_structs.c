// LLVM would load these a byte at a time, so Weft keeps the loop though it is a plain one.
// REQUIRES: avx2
// RUN: %weftcc -O2 -mavx2 -fopenmp-simd -Rpass=weft -c %s -o /dev/null 2>&1 | FileCheck %s
// CHECK: vectorized loop {{.*}}weft-vectorize
void weigh(int n, const unsigned char (*restrict digits)[16], int *restrict sums) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int sum = 0;
#pragma unroll
        for (int k = 0; k < 16; k++)
            sum += (k + 1) * digits[i][k];
        sums[i] = sum;
    }
}
