// Scratch memory leaves errno alone, is used again, and need not be there. Sizes are not forced.
// RUN: clang -O0 -ffp-contract=off %s -lm -o %t.plain && %t.plain > %t.want
// DEFINE: %{build} = %weftcc -ffp-contract=off -DREORDERED -fverify-intermediate-code %s -lm -o %t
// RUN: %{build} -O2 -fweft-check-facts -Wl,--wrap=mmap,--wrap=munmap -DWRAPPED
// RUN: %t | diff - %t.want
// RUN: %if avx2 %{ %{build} -O3 -march=x86-64-v3 -fweft-check-facts && %t | diff - %t.want %}
//
// RUN: %weftcc -O2 -S %s -o - | not grep -w malloc
// RUN: %weftcc -O2 -ffreestanding -S %s -o - | not grep -w mmap
// RUN: %weftcc -O2 -fno-weft-nests -S %s -o - | not grep -w mmap
#define POOL 40000
#include "Inputs/trials.h"

static volatile int is_out_of_memory, blocks;

#ifdef WRAPPED
void *__real_mmap(void *address, size_t size, int access, int flags, int file, long offset);
int __real_munmap(void *block, size_t size);

void *__wrap_mmap(void *address, size_t size, int access, int flags, int file, long offset) {
    blocks += !is_out_of_memory;
    errno = ENOMEM;
    return is_out_of_memory ? (void *)-1 : __real_mmap(address, size, access, flags, file, offset);
}

int __wrap_munmap(void *block, size_t size) {
    blocks--;
    errno = EINVAL;
    return __real_munmap(block, size);
}
#define WITHOUT_MEMORY SOURCE_ORDER
#else
#define WITHOUT_MEMORY EITHER
#endif

NEST void product(int n, int m, int p, const double *a, const double *b, double *c) {
    for (int i = 0; i < n; i++)
        for (int k = 0; k < p; k++)
            for (int j = 0; j < m; j++)
                c[i * m + j] += a[i * p + k] * b[k * m + j];
}

int main(void) {
    TRIAL(NEW_ORDER, product(20, 20, 20, A, B, C));
    TRIAL(NEW_ORDER, product(40, 50, 60, A, B, C));
    TRIAL(SOURCE_ORDER, product(5, 5, 5, A, B, C));
    is_out_of_memory = 1;
    TRIAL(NEW_ORDER, product(30, 50, 60, A, B, C));
    TRIAL(WITHOUT_MEMORY, product(97, 131, 301, A, B, C));
    is_out_of_memory = 0;
    TRIAL(NEW_ORDER, product(97, 131, 301, A, B, C));
    printf("%s\n", blocks > 1 ? "blocks are lost" : "at most one block is kept");
}
