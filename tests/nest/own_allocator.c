// A file that defines mmap, even as an alias, gets no call of it.
// RUN: %weftcc -O2 -S %s -o - | not grep -E '[[:space:]](call|bl)q?[[:space:]]+mmap'
#include <stddef.h>

void *take(size_t size) {
    static char pool[4096];
    return size <= sizeof pool ? pool : NULL;
}

void *mmap(size_t size) __attribute__((alias("take")));

void product(int n, const double *a, const double *b, double *c) {
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            for (int j = 0; j < n; j++)
                c[i * n + j] += a[i * n + k] * b[k * n + j];
}
