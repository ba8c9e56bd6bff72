// Each loop gets 512 bits if that pays, on processors that keep their clock speed with them.
// DEFINE: %{asm} = %weftcc -O2 --target=x86_64-linux-gnu -fopenmp-simd -S %s -o -
// RUN: %{asm} -march=sapphirerapids | FileCheck %s --check-prefixes=CHECK,WIDE,LLVM
// RUN: %{asm} -march=znver4 | FileCheck %s --check-prefixes=CHECK,WIDE
// RUN: %{asm} -march=sapphirerapids -mprefer-vector-width=512 | FileCheck %s --check-prefixes=CHECK,WIDE
// RUN: %{asm} -march=sapphirerapids -mprefer-vector-width=256 | not grep zmm
// RUN: %{asm} -march=skylake-avx512 | not grep zmm
//
// The choice survives the link.
// RUN: %weftcc -O2 --target=x86_64-linux-gnu -march=sapphirerapids -fopenmp-simd -flto -fuse-ld=lld \
// RUN:     -fPIC -shared -nostdlib %s -o %t.so
// RUN: llvm-objdump -d --disassemble-symbols=orbits %t.so | grep zmm > /dev/null

// CHECK-LABEL: orbits:
// WIDE: vfmadd{{.*}}zmm
// LLVM-NOT: vpaddd {{.*}}zmm
// LLVM: vpaddd {{.*}}ymm
// LLVM-NOT: vpaddd {{.*}}zmm
// CHECK: .cfi_endproc
void orbits(long n, long steps, float *restrict x, int *restrict counts) {
    for (long i = 0; i < n; i++) {
        float at = x[i];
        for (long k = 0; k < steps; k++)
            at = at * at * 0.5f + 0.25f;
        x[i] = at;
    }
    for (long i = 0; i < n; i++)
        counts[i] += counts[i + n];
}

// With no directive, the last iterations run under a mask.
// CHECK-LABEL: roots:
// CHECK: vmov{{.*}}) {%k{{[1-7]}}}
// CHECK: .cfi_endproc
void roots(int n, int steps, const double *restrict x, double *restrict out) {
    for (int i = 0; i < n; i++) {
        double guess = x[i];
        for (int k = 0; k < steps; k++)
            guess = guess * (1.5 - 0.5 * x[i] * guess * guess);
        out[i] += guess;
    }
}

// Rows of a few elements each take one masked vector.
// CHECK-LABEL: rows:
// CHECK: vmov{{.*}}) {%k{{[1-7]}}}
// CHECK: .cfi_endproc
void rows(int count, const int *restrict length, const int *restrict in, int *restrict out) {
    for (long r = 0; r < count; r++)
        for (long k = 0; k < length[r]; k++)
            out[r * 24 + k] = 3 * in[r * 24 + k];
}

// Scalar calls take most of the time, and would be slower beside 512 bits.
// CHECK-LABEL: field:
// CHECK-NOT: zmm
// CHECK: .cfi_endproc
double exp(double);
void field(int n, const double *restrict x, double *restrict out) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            out[i] += (x[i] - x[j]) * exp((x[i] - x[j]) * (x[j] - x[i]));
}
