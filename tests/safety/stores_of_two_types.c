// Stores of two types to one buffer keep their order, whichever vectorizer takes the loop.
// RUN: %weftcc -O2 %s -o %t && %t
// RUN: %if avx2 %{ %weftcc -O3 -march=x86-64-v3 %s -o %t && %t %}
#include <stdlib.h>
#include <string.h>
#define BODY                                                                                       \
    for (int i = 0; i < n; i++)                                                                    \
        count[i] = k, record[i] = x;
__attribute__((noinline)) void f(int n, int k, size_t x, int *count, size_t *record) {
    BODY
}
__attribute__((noinline, optnone)) void g(int n, int k, size_t x, int *count, size_t *record) {
    BODY
}
int main(void) {
    void *a = calloc(70, 8), *b = calloc(70, 8);
    f(70, 0, 197, a, a);
    g(70, 0, 197, b, b);
    return memcmp(a, b, 560) != 0;
}
