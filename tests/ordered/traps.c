// With traps on, nothing is computed for an iteration that does not pass the test.
// RUN: %check %weftcc %s %t
#define _GNU_SOURCE
#include "Inputs/data.h"

#include <fenv.h>

KERNEL tally(const double *x, int n, int *bins) {
    // split: queue
    for (int i = 0; i < n; i++)
        if (x[i] < 100)
            bins[(int)(x[i] * 3) & 7]++;
}

COUNTER invert(const float *x, int n, float *y, int *zeros) {
    int count = 0;
    // split: strand
    for (int i = 0; i < n; i++) {
        if (x[i] == 0)
            zeros[count++] = i;
        else
            y[i] = 1 / x[i];
    }
    return count;
}

// The first update replaces a zero before the loop divides by it.
KERNEL deposit(const float *x, int n, float *bins) {
    // split: batch
    for (int i = 0; i < n; i++)
        bins[(int)(1 / x[i] + 1 / (x[i] + 500)) + 5] += 2;
}

// No iteration gets to the conversion, though its value is the same in all.
float huge = 1e30f;
COUNTER below_huge(const float *x, int n, float *y) {
    int count = 0;
    for (int i = 0; i < n; i++)
        if (x[i] < 0 && x[i] * 3 > (int)huge)
            y[count++] = x[i];
    return count;
}

int main(void) {
    EACH_CASE(n, share) {
        MAKE(double, x, n, share)
        MAKE(float, z, n, share)
        for (int i = 0; i < n; i++)
            x[i] *= x[i] < 100 ? 1 : 1e30;
        ROOM(int, bins, n + 8);
        ROOM(float, y, n);
        ROOM(float, w, n + 8);
        for (int i = 0; i < n; i++)
            w[i] = i == 5 ? 0 : 3;
        feenableexcept(FE_INVALID | FE_DIVBYZERO);
        tally(x, n, bins);
        invert(z, n, y, bins + 8);
        below_huge(w, n, y);
        deposit(w, n, w);
        fedisableexcept(FE_ALL_EXCEPT);
        SHOW("bins", bins, n + 8), SHOW("inverses", y, n), SHOW("deposit", w, n + 8);
    }
}
