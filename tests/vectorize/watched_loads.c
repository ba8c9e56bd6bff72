// Loads from where the data leads are tested in each vector, and may lead into what the loop writes.
// DEFINE: %{check} = %python %root/tests/directive/Inputs/check_loops.py %weftcc %s %t -O2 \
// DEFINE:     -fverify-intermediate-code
// RUN: %{check} -fweft-lanes=4
// RUN: %if avx2 %{ %{check} -march=x86-64-v3 -fweft-lanes=16 %}
#include <stdio.h>

#define NOINLINE __attribute__((noinline))
enum { N = 75, SIZE = 8 * N };
static unsigned memory[SIZE];

// One load leads to the next two, and a sum has to be settled wherever the vectors stop.
NOINLINE unsigned chase(int n, const unsigned *table, unsigned *out) {
    unsigned sum = 0;
    for (int i = 0; i < n; i++) { // expect: vectorized
        int next = (int)((float)(table[(int)((float)i * 0.9f)] >> 8) * 0x1p-24f * (float)n);
        unsigned x = table[next] + table[next + 1];
        x = (x * x + 7 * x + i) % 61;
        out[i] = x;
        sum += x;
    }
    return sum;
}

NOINLINE unsigned causal(int n, const unsigned *in, unsigned *out) {
    for (int i = 0; i < n; i++) { // expect: vectorized
        unsigned sum = 0;
        for (int k = 0; k < (i < n / 8 ? i : n / 8); k++)
            sum = 3 * sum + in[(int)((float)(i - k) * 0.9f)];
        out[i] = sum;
    }
    return 0;
}

// The second load follows the first store, and the stores run backwards.
NOINLINE unsigned pairs(int n, const unsigned *in, unsigned *out) {
    for (int i = 0; i < n; i++) { // expect: vectorized
        const unsigned *from = in + 2 * (int)((float)i * (float)i / (float)n);
        out[2 * (n - i)] = from[0] * from[0] + i;
        out[2 * (n - i) + 1] = from[1] * from[1] - i;
    }
    return 0;
}

// Bytes that lie within the words written, in some lanes only.
NOINLINE unsigned bytes(int n, const unsigned *in, unsigned *out) {
    for (int i = 0; i < n; i++) { // expect: vectorized
        int at = (int)((float)i * 3.7f);
        unsigned x = at % 3 ? ((const unsigned char *)in)[at] : 1;
        out[i] = (x * x + x) * 0x01010101U + i;
    }
    return 0;
}

// These stores wait until the iteration ends.
NOINLINE unsigned in_memory(int n, const unsigned *in, unsigned *out) {
    for (int i = 0; i < n; i++) { // expect: vectorized
        out[i] = i;
        for (int k = 0; k < n % 7; k++)
            out[i] += in[(int)((float)(i + k) * 0.9f)];
    }
    for (int i = 0; i < n; i++) // expect: vectorized
        for (int k = 0; k < n % 7; k++)
            out[i] ^= in[(int)((float)(i + k) * 0.8f)];
    return 0;
}

// What is stored first cannot be taken back, and the address hangs on it.
NOINLINE unsigned too_late(int n, const unsigned *in, unsigned *out) {
    for (int i = 0; i < n; i++) { // expect: scalar
        out[2 * i] += 1;
        unsigned x = in[in[(int)((float)i * 0.7f)] % n];
        out[2 * i + 1] = x * x * x + x * i;
    }
    return 0;
}

int main(void) {
    unsigned (*kernels[])(int, const unsigned *, unsigned *) = {chase, causal,    pairs,
                                                                bytes, in_memory, too_late};
    for (int kernel = 0; kernel < 6; kernel++) {
        for (int n = N - 59; n <= N; n += 59) {
            unsigned digest = 0;
            for (int distance = -2 * N - 2; distance <= 2 * N + 2; distance++) {
                for (int i = 0; i < SIZE; i++)
                    memory[i] = i * 2654435761U;
                digest += kernels[kernel](n, memory + 3 * N, memory + 3 * N + distance);
                for (int i = 0; i < SIZE; i++)
                    digest = 31 * digest + memory[i];
            }
            printf("%d %d %u\n", kernel, n, digest);
        }
    }
}
