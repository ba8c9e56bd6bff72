// No scan of rows branches on pointers that the source only copies.
// RUN: %release_bin/weftcc -O2 -gdwarf-4 %s -o %t && valgrind -q --error-exitcode=9 %t
#include <stdio.h>
#include <stdlib.h>
typedef struct {
    float *begin, *end;
    int used;
} Row;
__attribute__((noinline)) void sums(const Row *rows, int n, float *out) {
    for (int i = 0; i < n; i++) {
        Row r = rows[i];
        out[i] = 0;
        if (r.used) {
            float t = 0;
            for (float *p = r.begin; p != r.end; p++)
                t += *p;
            out[i] = t;
        }
    }
}
float data[64 * 40], out[64];
int main(void) {
    Row *rows = malloc(64 * sizeof *rows);
    for (int i = 0; i < 64; i++)
        if ((rows[i].used = i % 5 != 3))
            rows[i].begin = data + 40 * i, rows[i].end = rows[i].begin + 40;
    sums(rows, 64, out);
    printf("%g\n", out[5]);
    free(rows);
}
