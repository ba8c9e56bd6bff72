// buf + (cur - buf) is cur, so accesses through two pointers can be a known distance apart.
// RUN: %weftcc -O2 -fweft-lanes=8 %s -lm -o %t && %t
#include <stddef.h>
__attribute__((noinline)) int chain(unsigned char *buf, unsigned char *cur, long n) {
    ptrdiff_t position = cur - buf;
    int last = -1;
    for (long i = 0; i < n; i++) {
        unsigned char c = cur[i] * 5 + 1;
        buf[position + i + 1] = c;
        if (c > 200)
            last = c;
    }
    return last;
}
int main(void) {
    unsigned char b[400] = {0};
    chain(b, b + 9, 200);
    for (int i = 9; i < 209; i++)
        if (b[i + 1] != (unsigned char)(b[i] * 5 + 1))
            return 1;
    return 0;
}
