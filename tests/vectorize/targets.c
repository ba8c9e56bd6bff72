// One plan serves every tested target, at the width of its registers, and keeps its debug locations.
// RUN: %weftcc --target=x86_64-linux-gnu -O2 -fopenmp-simd -S %s -o - | FileCheck %s --check-prefix=SSE2
// RUN: %weftcc --target=x86_64-linux-gnu -march=x86-64-v3 -O2 -fopenmp-simd -S %s -o - \
// RUN:     | FileCheck %s --check-prefix=AVX2 --implicit-check-not=vpackss
// RUN: %weftcc --target=x86_64-linux-gnu -march=x86-64-v4 -mprefer-vector-width=512 -O2 \
// RUN:     -fopenmp-simd -S %s -o - | FileCheck %s --check-prefix=AVX512
// RUN: %weftcc --target=aarch64-linux-gnu -O2 -fopenmp-simd -S %s -o - | FileCheck %s --check-prefix=NEON
// RUN: %weftcc -g -O2 -fopenmp-simd -S -emit-llvm %s -o - | FileCheck %s --check-prefix=DEBUG
// RUN: %weftcc --target=armv6m-none-eabi -O2 -fopenmp-simd -S %s -o /dev/null 2>&1 \
// RUN:     | FileCheck %s --check-prefix=NONE

// SSE2: mulps
// AVX2: vmulps {{.*}}%ymm
// AVX512: vcmp{{.*}}%zmm{{.*}}%k
// NEON: fmul v{{[0-9]+}}.4s
// NONE: warning: loop not vectorized: Weft vectorizes only for
void orbit(int n, float *z) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float value = z[i];
        while (value < 100)
            // DEBUG: fmul <{{[0-9]+}} x float> {{.*}} !dbg [[PLACE:![0-9]+]]
            // DEBUG: [[PLACE]] = !DILocation(line: [[@LINE+1]],
            value = value * value * 1.5f;
        z[i] = value;
    }
}
