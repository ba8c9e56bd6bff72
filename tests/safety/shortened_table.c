// A store through a table of pointers changes the loop's bound, so the table is shorter than it seems.
// RUN: %weftcc -O2 -fweft-lanes=4 -Rpass=weft-vectorize %s -o %t 2>&1 | grep 'vectorized outer'
// RUN: %t
#include <sys/mman.h>
typedef struct {
    int n, m;
} S;
__attribute__((noinline)) void f(int *const *to, const S *s, const float *restrict x, int m) {
    for (int i = 0; i < s->n; i++) {
        float t = x[i];
        for (int k = 0; k < m; k++)
            t = t * .999f + t * .002f;
        *to[i] = (int)t;
    }
}
int main(void) {
    char *page = mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(page + 4096, 4096, PROT_NONE);
    static float x[1000];
    int out[7], **to = (int **)(page + 4096) - 8;
    S s = {1000, 0};
    for (int i = 0; i < 7; i++)
        to[i] = &out[i];
    to[7] = &s.n; /* the last entry ends the loop */
    f(to, &s, x, 50);
    return s.n != 0;
}
