// What a split loads or computes ahead of its turn must be there, and must be what the source sees.
// RUN: %check %weftcc %s %t
// RUN: %release_bin/weftcc -O2 -fweft-lanes=4 %s -o %t -lm
// RUN: valgrind -q --error-exitcode=9 %t unset
#define _GNU_SOURCE
#include "Inputs/data.h"

#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <sys/mman.h>

enum { N = 1000, PAGE = 4096 };
int *limit, values[N], out[N];
float reals[N + 10];

COUNTER list_errors(const float *x, int n, int *restrict errors) {
    int count = 0;
    for (int i = 0; i < n; i++) {
        if (!(sqrtf(x[i]) < 3)) {
            errors[count++] = errno;
            errno = 0;
        }
    }
    return count;
}

COUNTER list_errors_at(const float *x, int n, int *restrict errors, int *error) {
    int count = 0;
    // split: queue
    for (int i = 0; i < n; i++) {
        if (!(sqrtf(x[i]) < 3)) {
            errors[count++] = *error;
            *error = 0;
        }
    }
    return count;
}

KERNEL give_up(int i) {
    munmap(limit, PAGE);
    values[i + 1] = 0;
}

COUNTER watch(const int *x, int n, const int *most) {
    if (*most < 0)
        return -1;
    int i = 0;
    for (; i < n && x[i] != 0; i++)
        if (x[i] > *most)
            give_up(i);
    return i;
}

COUNTER point_and_filter(const int *x, int n, int *restrict y, int **where, int *to) {
    int count = 0;
    for (int i = 0; i < n; i++) {
        *where = to;
        if (x[i] > *limit)
            y[count++] = x[i];
    }
    return count;
}

COUNTER keep_small(const float *x, int n, float *y) {
    int count = 0;
    // split: queue
    for (int i = 0; i < n; i++)
        if (1 / x[i] > 0.01f)
            y[count++] = x[i];
    return count;
}

KERNEL fill_on(float *x, const int *restrict next, int n, int *restrict bins) {
    for (int i = 0; i < n; i++) {
        bins[(int)(8 / x[i]) & 15]++;
        x[next[i]] = 2;
    }
}

KERNEL hand_on(const float *x, float *y, const int *restrict next, int n, int *restrict bins) {
    // split: batch
    for (int i = 0; i < n; i++) {
        bins[(int)(8 / x[i]) & 15]++;
        y[next[i]] = 2;
    }
}

static void start_reals(void) {
    for (int i = 0; i < N; i++)
        reals[i] = i < 10;
}

static float *mostly_unset(void) {
    float *x = malloc(sizeof reals);
    for (int i = 0; i < 10; i++)
        x[i] = 1;
    return x;
}

int main(int argc, char **argv) {
    static int next[N];
    for (int i = 0; i < N; i++)
        next[i] = i + 10;
    float *first = mostly_unset(), *second = mostly_unset();
    printf("%d\n", keep_small(first, N, first + 10));
    fill_on(second, next, N, out);
    SHOW("filled", out, 16);
    free(first), free(second);
    if (argc > 1)
        return 0;

    for (int i = 0; i < N; i++)
        reals[i] = i % 7 == 3 ? -1 : i % 23, values[i] = 1 + i % 9;
    errno = 0;
    SHOW("errors", out, list_errors(reals, N, out));
    errno = 0;
    SHOW("errors by pointer", out, list_errors_at(reals, N, out, &errno));

    SHOW("pointed", out, point_and_filter(values, N, out, &limit, values + 4));

    limit = mmap(0, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *limit = 50, values[500] = 99;
    printf("%d\n", watch(values, N, limit));

    feenableexcept(FE_DIVBYZERO);
    start_reals();
    printf("%d\n", keep_small(reals, N, reals + 10));
    start_reals();
    hand_on(reals, reals, next, N, out);
    fedisableexcept(FE_ALL_EXCEPT);
    SHOW("bins", out, 16);
}
