// Narrow fields travel as one integer, and no load reaches past the last field that is read.
// RUN: clang -O0 -ffp-contract=off %s -lm -o %t.plain && %t.plain > %t.want
// DEFINE: %{check} = %weftcc -O2 -fopenmp-simd -ffp-contract=off -fno-math-errno -fweft-print-plans \
// DEFINE:     -Werror=weft-not-vectorized -fverify-intermediate-code %s -lm -o %t
// RUN: %{check} -fweft-lanes=4 2> %t.plans && %t | diff - %t.want
// RUN: FileCheck %s  < %t.plans
// RUN: %if avx2 %{ %{check} -mavx2 -fweft-lanes=16 2> /dev/null && %t | diff - %t.want %}
#include "Inputs/fenced.h"

struct pixel {
    unsigned char r, g, b, a;
};

// CHECK-LABEL: in tint after access-groups
// CHECK: i32 = load.strided(4)
// CHECK-NOT: i8 = load
// CHECK: done
KERNEL tint(int n, int rounds, const struct pixel *restrict in, struct pixel *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float r = in[i].r, g = in[i].g, b = in[i].b, a = in[i].a;
        for (int k = 0; k < rounds; k++)
            r = (r + g) / 2, g = (g + b) / 2, b = (b + a) / 2;
        if (r > 60)
            out[i] = (struct pixel){(unsigned char)r, (unsigned char)g, (unsigned char)b, 9};
    }
}

KERNEL grey(int n, int rounds, const unsigned char *restrict rgbx, int *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int sum = rgbx[4 * i] + 2 * rgbx[4 * i + 1] + 3 * rgbx[4 * i + 2];
        for (int k = 0; k < rounds; k++)
            sum += sum >> 3;
        out[i] = sum;
    }
}

// CHECK-LABEL: in sample after access-groups
// CHECK: i16 = load.indexed(1)
KERNEL sample(int n, int rounds, const unsigned char *restrict table, int *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int at = i * 37 % 254;
        for (int k = 0; k < rounds && at != 7; k++)
            at = (table[at] + 2 * table[at + 1] + 5 * table[at + 2]) % 254;
        out[i] = at;
    }
}

int main(void) {
    for (int n = 16; n < 70; n += 16) {
        struct pixel *out = fenced_bytes(4 * n);
        tint(n, n / 16, fenced_bytes(4 * n), out);
        print_digest("tint", out, 4 * n);
        grey(n, n / 16, fenced_bytes(4 * n - 1), (int *)out);
        print_digest("grey", out, 4 * n);
        sample(n, n, fenced_bytes(256), (int *)out);
        print_digest("sample", out, 4 * n);
    }
    return 0;
}
