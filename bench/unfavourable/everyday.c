/* Innermost loops with no directive, for short periods and a few dozen iterations. */
#include "kernels.h"

void add_pattern(int n, int period, const float *pattern, const float *a, float *out) {
    for (int i = 0; i < n; i++)
        out[i] = a[i] + pattern[i & (period - 1)];
}

int sum_pattern(int n, int period, const int *pattern) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += pattern[i & (period - 1)];
    return sum;
}

int keep_above(int n, float least, const float *a, float *out) {
    int kept = 0;
    for (int i = 0; i < n; i++)
        if (a[i] > least)
            out[kept++] = a[i];
    return kept;
}

int split_at(int n, float pivot, const float *a, float *low, float *high) {
    int lows = 0, highs = 0;
    for (int i = 0; i < n; i++) {
        if (a[i] < pivot)
            low[lows++] = a[i];
        else
            high[highs++] = a[i];
    }
    return lows;
}

void deposit(int n, int cells, const float *place, float *charge) {
    for (int i = 0; i < n; i++) {
        float x = place[i] * place[i] * (float)cells;
        int cell = (int)x;
        charge[cell] += (x - (float)cell) / (1 + x);
    }
}

int last_above(int n, float least, const float *a) {
    int last = -1;
    for (int i = 0; i < n; i++)
        if (a[i] > least)
            last = i;
    return last;
}

float last_value_above(int n, float least, const float *a) {
    float last = 0;
    for (int i = 0; i < n; i++)
        if (a[i] > least)
            last = a[i];
    return last;
}
