// The mask of a case leaves out the tests of earlier cases, but only of those that cannot also match.
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.want
// DEFINE: %{check} = %weftcc -O2 -fopenmp-simd -Werror=weft-not-vectorized %s -o %t
// RUN: %{check} -fweft-lanes=4 && %t | diff - %t.want
// RUN: %if avx2 %{ %{check} -mavx2 -fweft-lanes=16 && %t | diff - %t.want %}
#include "Inputs/fenced.h"

enum { N = 203 };

KERNEL machine(const unsigned char *restrict a, const unsigned char *restrict b, unsigned *out) {
#pragma omp simd
    for (int i = 0; i < N; i++) {
        unsigned state = a[i] % 8, sum = 0;
        for (int step = 0; step < b[i] % 16; step++) {
            if (a[step] > b[i])
                continue;
            switch (state) {
            case 0:
                sum += a[step];
                state = 3;
                break;
            case 1:
                sum ^= b[step + 1]; // fall through
            case 2:
                sum *= a[step + 2];
                state = sum % 8;
                break;
            case 3:
                out[i] += sum;
                state = b[i] % 7;
                break;
            case 5:
                goto done;
            default:
                sum -= b[step + 3];
                state /= 2;
            }
        }
        sum++;
    done:
        out[i] += sum;
    }
}

// Here a lane can match several tests.
KERNEL two_values(const unsigned char *restrict a, const unsigned char *restrict b, unsigned *out) {
#pragma omp simd
    for (int i = 0; i < N; i++) {
        int x = a[i] % 3, y = b[i] % 3;
        if (x == 0)
            out[i] += a[b[i] % N];
        else if (y == 1)
            out[i + N] *= 3;
        else if (x == 2)
            out[i + 2 * N] -= b[a[i] % N];
    }
}

int main(void) {
    const unsigned char *a = fenced_bytes(N), *b = fenced_bytes(N);
    unsigned *out = fenced_bytes(3 * N * sizeof *out);
    machine(a, b, out);
    two_values(a, b, out);
    print_digest("out", out, 3 * N * sizeof *out);
    return 0;
}
