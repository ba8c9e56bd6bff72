// With no inner trips, `previous` stays 0. A split tests that ahead of each round, by its bits.
// RUN: clang -O0 -ffp-contract=off %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 -ffp-contract=off -fweft-lanes=4 -fverify-intermediate-code %s -o %t.fast
// RUN: %t.fast | diff %t.want -
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) void differences(int n, int m, const float *source, const float *at,
                                           float *field, int worst) {
    float previous = 0;
    for (int i = 0; i < n; i++) {
        if (i >= worst && at[2 * i] > 0) {
            printf("failed at %d\n", i);
            exit(0);
        }
        float sum = 0;
        for (int k = 0; k < m; k++) {
            float dx = at[2 * i] - source[k], dy = at[2 * i + 1];
            sum += 1 / (dx * dx + dy * dy + 0.5F);
        }
        field[i] = sum - previous;
        previous = sum;
    }
}

int main(void) {
    static float at[400], field[200];
    for (int i = 0; i < 400; i++)
        at[i] = (float)(i % 7 - 3);
    for (int m = 3; m >= 0; m -= 3) {
        differences(200, m, at, at, field, 200);
        for (int i = 0; i < 200; i++)
            printf("%a\n", field[i]);
    }
    differences(200, 0, at, at, field, 150);
    return 1;
}
