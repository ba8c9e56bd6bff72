// A malloc that fails sets errno in its turn among the math calls.
// RUN: %weftcc -O2 %s -lm -o %t && %t
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
__attribute__((noinline)) int f(void **restrict p, const double *a, const size_t *size, int n) {
    int k = 0;
    for (int i = 0; i < n; i++)
        if (sqrt(a[i]) > 2)
            p[k++] = malloc(size[i]);
    return k;
}
double a[256];
size_t size[256];
void *p[256];
int main(void) {
    for (int i = 0; i < 256; i++)
        a[i] = i % 7, size[i] = 8;
    size[40] = (size_t)-1;
    a[43] = -1;
    errno = 0;
    int k = f(p, a, size, 256), error = errno;
    while (k--)
        free(p[k]);
    return error != EDOM && printf("errno %d, not %d\n", error, EDOM);
}
