// Several lists, or a list beside other stores. They may be one array, or the input.
// RUN: %check_c
#include "Inputs/data.h"

COUNTER partition(const int *x, int n, int *low, int *high) {
    int lows = 0, highs = 0;
    // split: strand
    for (int i = 0; i < n; i++) {
        if (x[i] < 100)
            low[lows++] = x[i];
        else
            high[highs++] = x[i];
    }
    return lows * 3 + highs;
}

COUNTER unpack(const int *mask, int n, int *packed, int *all) {
    int count = 0;
    // split: strand
    for (int i = 0; i < n; i++)
        all[i] = mask[i] >= 100 ? packed[count++] : -1;
    return count;
}

COUNTER add_in(const int *mask, int n, int *packed, int *all) {
    int count = 0;
    // split: strand
    for (int i = 0; i < n; i++) {
        int value = all[i] / 2;
        if (mask[i] >= 100)
            value += packed[count++];
        all[i] = value;
    }
    return count;
}

COUNTER clip(const int *x, int n, int *places, int *clipped) {
    int count = 0, sum = 0;
    // split: strand
    for (int i = 0; i < n; i++) {
        int value = x[i];
        if (value >= 100) {
            places[count++] = i;
            value = 99;
        }
        clipped[i] = value + 20;
        sum += value;
    }
    return count + sum;
}

int main(void) {
    static int (*const kernels[])(const int *, int, int *, int *) = {partition, unpack, add_in,
                                                                     clip};
    EACH_CASE(n, share) {
        for (int kind = 0; kind < 4; kind++) {
            MAKE(int, x, n, share)
            int hits = HITS(x, n), firsts = kind == 0 ? n - hits : hits,
                seconds = kind == 0 ? hits : n;
            MAKE(int, first, firsts, 300)
            MAKE(int, second, seconds, 300)
            printf("%d\n", kernels[kind](x, n, first, second));
            SHOW("first", first, firsts), SHOW("second", second, seconds);

            // Each of the three lies on, just before or just after another.
            for (int way = 0; way < 9; way++) {
                MAKE(int, all, 3 * n + 6, share)
                int *at[] = {all + 1, all + n + 3, all + 2 * n + 5};
                at[way / 3] = at[(way / 3 + 1) % 3] + way % 3 - 1;
                printf("%d\n", kernels[kind](at[0], n, at[1], at[2]));
                SHOW("overlapping", all, 3 * n + 6);
            }
        }
    }
}
