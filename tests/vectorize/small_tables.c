// A short table is kept in registers and permuted, whatever the size of its elements. No index of
// an idle lane matters, and a table that the loop changes is read as it then is.
// RUN: clang -O0 -w %s -o %t.plain && %t.plain > %t.want
// DEFINE: %{build} = %weftcc -O2 -w -fverify-intermediate-code %s -o %t
// RUN: %if avx2 %{ %{build} -mavx2 && %t | diff - %t.want %}
// RUN: %if avx2 %{ %{build} -mssse3 -fweft-lanes=16 && %t | diff - %t.want %}
// RUN: %if avx2 %{ %python %root/tools/wide_on_avx2.py %{build} && %t | diff - %t.want %}
// RUN: %if aarch64 %{ %{build} --target=aarch64-linux-gnu -static -fuse-ld=lld %}
// RUN: %if aarch64 %{ qemu-aarch64 %t | diff - %t.want %}
// RUN: %{build} --target=x86_64-linux-gnu -march=x86-64-v3 -DONLY_KERNELS -S && FileCheck %s --check-prefix=AVX2 < %t
// RUN: %{build} --target=x86_64-linux-gnu -march=sapphirerapids -DONLY_KERNELS -S && FileCheck %s --check-prefix=WIDE < %t
// RUN: %{build} --target=aarch64-linux-gnu -DONLY_KERNELS -S && FileCheck %s --check-prefix=NEON < %t
#ifdef ONLY_KERNELS
#define KERNEL void
#else
#include "Inputs/fenced.h"
#endif

#define LOOK_UP(name, Type, length)                                                                \
    Type name##_table[length];                                                                     \
    KERNEL name(int n, const unsigned char *restrict in, Type *restrict out) {                     \
        for (int i = 0; i < n; i++)                                                                \
            out[i] = in[i] < (length) ? name##_table[in[i]] : 7;                                   \
    }

// AVX2-LABEL: digits:
// AVX2: vpshufb {{.*}}ymm
// NEON-LABEL: digits:
// NEON: tbl
LOOK_UP(digits, char, 10)
LOOK_UP(letters, char, 64)
// WIDE-LABEL: curve:
// WIDE: vperm{{[it]}}2b {{.*}}zmm
LOOK_UP(curve, unsigned char, 256)
LOOK_UP(steps, short, 49)
// AVX2-LABEL: weights:
// AVX2: vperm{{d|ps}}
// WIDE-LABEL: weights:
// WIDE: vperm{{[it]}}2{{d|ps}} {{.*}}zmm
// NEON-LABEL: weights:
// NEON: tbl
LOOK_UP(weights, float, 24)
LOOK_UP(powers, double, 7)

#ifndef ONLY_KERNELS
KERNEL in_turns(int n, const unsigned char *restrict in, char *restrict out) {
    char table[16] = "0123456789abcdef";
    for (int turn = 0; turn < n % 7; turn++) {
        for (int i = 0; i < n; i++)
            out[i] ^= table[in[i] & 15];
        table[out[0] & 15] += 3;
    }
}

#define CHECK_TABLE(name)                                                                          \
    for (unsigned i = 0; i < sizeof name##_table / sizeof *name##_table; i++)                      \
        name##_table[i] = (__typeof__(*name##_table))(rand() % 30011);                             \
    name(n, in, out);                                                                              \
    print_digest(#name, out, n * sizeof *name##_table)

int main(void) {
    for (int n = 1; n < 3000; n = 2 * n + 1) {
        unsigned char *in = fenced_bytes(n);
        void *out = fenced(8 * n);
        for (int i = 0; i < n; i++)
            in[i] >>= rand() % 6;
        CHECK_TABLE(digits);
        CHECK_TABLE(letters);
        CHECK_TABLE(curve);
        CHECK_TABLE(steps);
        CHECK_TABLE(weights);
        CHECK_TABLE(powers);
        in_turns(n, in, out);
        print_digest("in_turns", out, n);
    }
}
#endif
