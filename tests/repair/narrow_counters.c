// LLVM 22 checks that the widest counter of a loop does not wrap, and takes that to cover the
// narrower ones. Whether it does depends on the order in which it meets them.
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 %s -o %t -Rpass=loop-vectorize 2> %t.remarks && %t | diff - %t.want
// RUN: FileCheck %s < %t.remarks
// RUN: %weftcc -O1 -fopenmp-simd -w %s -o %t && %t | diff - %t.want
// RUN: %weftcc -O2 -flto -fuse-ld=lld %s -o %t && %t | diff - %t.want
// RUN: %if avx2 %{ %weftcc -O3 -mavx2 %s -o %t && %t | diff - %t.want %}
#include "../vectorize/Inputs/fenced.h"

#include <stdint.h>

enum { N = 700 };
#define LOOP(name) KERNEL name(size_t n, uint8_t *restrict a, uint8_t *restrict key, unsigned from)

LOOP(cyclic_key) {
    for (unsigned i = 0; i < n; i++)
        a[i] += key[i % 4];
}

LOOP(two_keys) {
    for (size_t i = 0; i < n; i++)
        a[i] ^= key[i & 7] + key[i & 1023];
}

LOOP(byte_counter) {
    uint8_t j = 0;
    for (unsigned i = 0; i < n; i++)
        a[i] += key[j++];
}

LOOP(unknown_start) {
    for (size_t i = 0; i < n; i++)
        a[from + (unsigned)i] += key[i & 15];
}

LOOP(ring_of_stores) {
    for (unsigned i = 0; i < n; i++)
        a[i % 32] = key[i];
}

LOOP(signed_counters) {
    for (size_t i = 0; i < n; i++)
        a[i] = key[128 + (int8_t)i] + key[(int16_t)i];
}

LOOP(carried) {
    unsigned k = 0;
    for (unsigned i = 0; i < n; i++) {
        a[i] += k;
        k = (k & 255) + 1;
        a[i] ^= k >> 1;
    }
}

LOOP(forwarded_store) {
    for (unsigned i = 0; i < n; i++)
        a[i % 8 + 1L] = a[i % 8] + key[i];
}

LOOP(directed) {
#pragma clang loop vectorize_width(8)
    for (unsigned i = 0; i < n; i++)
        a[i] -= key[i % 4];
}

// The short counter is only data.
LOOP(no_subscript) {
    // CHECK: :[[@LINE+1]]:{{.*}} vectorized loop
    for (unsigned i = 0; i < n; i++)
        a[i] += i % 4;
}

LOOP(one_width) {
    // CHECK: :[[@LINE+1]]:{{.*}} vectorized loop
    for (unsigned i = 0; i < n; i++)
        a[from + i] += key[i + 1];
}

int main(void) {
#define NAMED(kernel)                                                                              \
    {                                                                                              \
        #kernel, kernel                                                                            \
    }
    static const struct {
        const char *name;
        void (*run)(size_t, uint8_t *, uint8_t *, unsigned);
    } kernels[] = {NAMED(cyclic_key),    NAMED(two_keys),        NAMED(byte_counter),
                   NAMED(unknown_start), NAMED(ring_of_stores),  NAMED(signed_counters),
                   NAMED(carried),       NAMED(forwarded_store), NAMED(directed),
                   NAMED(no_subscript),  NAMED(one_width)};
    for (unsigned k = 0; k < sizeof kernels / sizeof *kernels; k++) {
        uint8_t *a = fenced_bytes(N + 3), *key = fenced_bytes(2 * N);
        kernels[k].run(N, a, key, 3);
        print_digest(kernels[k].name, a, N + 3);
    }
    return 0;
}
