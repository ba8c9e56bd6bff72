/* Runs kernels at several trip counts and prints a hash of what each left behind. The tests compare
 * that with the output of a build that is unoptimized and ignores every directive. */
#include <stdio.h>
#include <string.h>

enum { MOST = 203, SIZE = 4 * MOST + 64 };
static int a[SIZE], b[SIZE], c[SIZE];
static float x[SIZE], y[SIZE]; /* small whole numbers, so that sums are exact in any order */
static double results[16];

static unsigned hash(unsigned sum, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        sum = sum * 31 + ((const unsigned char *)bytes)[i];
    return sum;
}

static void run(const char *name, void (*kernel)(int)) {
    static const int trips[] = {0, 1, 3, 7, 8, 9, 16, 33, 64, MOST};
    for (unsigned t = 0, seed = 1; t < sizeof trips / sizeof *trips; t++) {
        for (int i = 0; i < SIZE; i++) {
            seed = seed * 1664525u + 1013904223u;
            a[i] = (int)(seed >> 8 & 255);
            b[i] = (int)(seed >> 16 & 63) - 20;
            c[i] = (int)(seed >> 29);
            x[i] = (float)(seed >> 22 & 31) - 9;
            y[i] = (float)(seed >> 12 & 15);
        }
        memset(results, 0, sizeof results);
        kernel(trips[t]);
        unsigned sum = hash(hash(hash(0, a, sizeof a), b, sizeof b), c, sizeof c);
        sum = hash(hash(hash(sum, x, sizeof x), y, sizeof y), results, sizeof results);
        printf("%s(%d): %08x\n", name, trips[t], sum);
    }
}

#define RUN(kernel) run(#kernel, kernel)
#define KERNEL(name) __attribute__((noinline)) static void name(int n)
