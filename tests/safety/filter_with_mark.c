// A test of the output pointer is no sign of a container, whose new elements could not be the limit.
// RUN: %weftcc -O2 %s -lm -o %t && %t
#include <stdio.h>
int seen[4];
#define LOOP(name, how)                                                                            \
    __attribute__((how)) int *name(int *out, int *mark, const int *restrict a, const int *limit,   \
                                   int n) {                                                        \
        for (int i = 0; i < n; i++)                                                                \
            if (a[i] > *limit) {                                                                   \
                if (out == mark)                                                                   \
                    switch (a[i] & 3) {                                                            \
                    case 0:                                                                        \
                        seen[0]++;                                                                 \
                        break;                                                                     \
                    case 1:                                                                        \
                        seen[1] = i;                                                               \
                        break;                                                                     \
                    case 2:                                                                        \
                        seen[2]--;                                                                 \
                        break;                                                                     \
                    case 3:                                                                        \
                        seen[3] ^= 1;                                                              \
                        break;                                                                     \
                    }                                                                              \
                *out++ = a[i];                                                                     \
            }                                                                                      \
        return out;                                                                                \
    }
LOOP(fast, noinline)
LOOP(plain, optnone)
int a[1000], o[1000];
int main(void) {
    unsigned s = 1;
    for (int i = 0; i < 1000; i++)
        a[i] = (s = s * 1103515245 + 12345) >> 16 & 1023;
    o[3] = 500;
    long got = fast(o, o + 900, a, o + 3, 1000) - o;
    o[3] = 500;
    long want = plain(o, o + 900, a, o + 3, 1000) - o;
    return got != want && printf("%ld, not %ld\n", got, want);
}
