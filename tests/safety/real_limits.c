// Counting the trips up to a real limit raises no exception.
// RUN: %weftcc -O2 %s -lm -o %t && %t 0 && %t 1 && %t 2
#define _GNU_SOURCE
#include <fenv.h>
#include <math.h>
#include <stdio.h>

int a[1000], b[1000];

__attribute__((noinline)) void below(double limit) {
    for (int i = 0; i < limit; i++)
        a[i] = b[i] * 3 + 1;
}

__attribute__((noinline)) void at_least_once(float limit) {
    int i = 0;
    do {
        a[i] = b[i] * 3 + 1;
        i++;
    } while (i <= limit);
}

int main(int argc, char **argv) {
    volatile double fraction = 100.5;
    volatile float odd[] = {NAN, -1e30f};
    int which = argc > 1 ? argv[1][0] - '0' : 0;
    feenableexcept(which == 0 ? FE_INEXACT : FE_INVALID);
    if (which == 0)
        below(fraction);
    else
        at_least_once(odd[which - 1]);
    fedisableexcept(FE_ALL_EXCEPT);
    printf("%d\n", a[0]);
}
