// An inner loop whose limit means "none" runs on no garbage from beyond the iteration that fails.
// RUN: %weftcc -O3 %s -o %t && timeout 10 %t first && timeout 10 %t first last
#include <limits.h>
#include <stdlib.h>

#define ESCAPE(name, before, after)                                                                \
    __attribute__((noinline)) void name(int n, long limit, const float *from, long *time) {        \
        for (int i = 0; i < n; i++) {                                                              \
            float z = from[i];                                                                     \
            long steps = 0;                                                                        \
            if (before)                                                                            \
                exit(i != 2);                                                                      \
            for (; steps < limit && !(z * z > 4); steps++)                                         \
                z = z * z - 3;                                                                     \
            if (after)                                                                             \
                exit(i != 2);                                                                      \
            time[i] = steps;                                                                       \
        }                                                                                          \
    }

ESCAPE(tested_first, z > 100, 0)
ESCAPE(tested_last, 0, z > 100)

int main(int count, char **words) {
    static _Alignas(4096) float from[200];
    static long time[200];
    for (int i = 0; i < 200; i++)
        from[i] = i < 2 ? 9 : i == 2 ? 200 : 1;
    (count == 2 ? tested_first : tested_last)(200, LONG_MAX - count, from, time);
    return 1;
}
