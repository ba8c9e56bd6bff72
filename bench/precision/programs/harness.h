/* What the programs here share. Each repeats its kernel as often as its argument says. */
#pragma once

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define NOTE(text) __attribute__((annotate(text)))
#define KERNEL __attribute__((noinline)) static void

/* Volatile, so that neither the optimizer nor range analysis knows the data. */
static volatile unsigned seed = 2463534242U;

/* From -1 to 1. */
static inline float noise(void) {
    seed = seed * 1664525U + 1013904223U;
    return (float)((int)(seed >> 16) - 32768) / 32768.0F;
}

static inline int repeats(int argc, char **argv) {
    return argc > 1 ? atoi(argv[1]) : 1;
}

#define FILL(array, count, expression)                                                             \
    for (int i = 0; i < (count); i++)                                                              \
    (array)[i] = (expression)

#define PRINT(array, count)                                                                        \
    for (int i = 0; i < (count); i++)                                                              \
    printf("%.9g\n", (array)[i])
