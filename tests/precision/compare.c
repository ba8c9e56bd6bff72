// -fprecision-compare is silent while the tuned program follows floating point, and otherwise names
// the first value that parts from it.
// RUN: rm -rf %t && mkdir %t && cp %s "%t/100% sûr.c" && cd %t
// RUN: %weftcc -fprecision-compare "100% sûr.c" -lm -o plain && ./plain 0 2>&1 | FileCheck %s --check-prefix=QUIET
// RUN: not ./plain 1 2>&1 | FileCheck %s --check-prefix=INPUT --implicit-check-not=parts
// RUN: not ./plain 2 2>&1 | FileCheck %s --check-prefix=DRIFT --implicit-check-not=parts
// RUN: not ./plain 3 2>&1 | FileCheck %s --check-prefix=TABLE --implicit-check-not=parts
// RUN: not ./plain 4 2>&1 | FileCheck %s --check-prefix=BRANCH
// RUN: %release_bin/weftcc -O2 -fprecision-compare -fprecision-compare-limit=0.5 %s -lm -o loose && ./loose 3
//
// The link need not be told, and the program may have a handler of its own.
// RUN: echo 'int puts(const char *); void weft_precision_violation(const char *f, double v) { puts(f); }' > handler.c
// RUN: %release_bin/weftcc -O2 -flto -fprecision-compare -c %s -o program.o && clang -c handler.c
// RUN: %release_bin/weftcc -O2 -flto program.o handler.o -lm -o linked
// RUN: ./linked 0 | FileCheck %s --check-prefix=QUIET && ./linked 2 | grep 'in `integrated`, .* by %%.3g'
// RUN: clang -flto -c handler.c && %release_bin/weftcc -O2 -flto program.o handler.o -lm -o linked
// RUN: ./linked 2 | grep 'in `integrated`'
// RUN: %release_bin/weftcc -O2 -flto program.o -lm -o linked && not ./linked 2 2>&1 | grep 'in `integrated`'
//
// RUN: %release_bin/weftcc -fopenmp -fprecision-compare %S/Inputs/omp_clauses.c -lm -o threads && env OMP_NUM_THREADS=3 ./threads
// RUN: not %weftcc -fprecision-compare -fprecision-compare-limit=1e %s 2>&1 | grep 'above zero'
// RUN: not %weftcc -fprecision-compare -fprecision-check %s 2>&1 | grep 'cannot go with'
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#define NOTE(text) __attribute__((annotate(text)))

static volatile float sensor;

// INPUT: 100% sûr.c:[[@LINE+1]]: in `power`, `amperes` parts from floating point by -7.5; the limit is 0.01
static float power(float amperes NOTE("scalar(range(-10, 10))")) {
    return sqrtf(amperes * amperes + 1) * 1.2F;
}

typedef struct {
    int steps;
    float level;
} State;

// Each step is off by far less than the limit. They add up through memory, a copy and a call.
static float integrated(float level, float step) {
    // DRIFT: c:[[@LINE+1]]: in `integrated`, `next` parts from floating point
    float next NOTE("scalar(range(-100, 100) final type(32 8))") = level + step;
    return next;
}

static float drifted(int count) {
    State states[2] = {{0, 0}, {0, 0}};
    float step NOTE("scalar(range(0, 1))") = sensor;
    for (int i = 0; i < count; i++) {
        states[1].level = integrated(states[0].level, step);
        states[0] = states[1];
    }
    return states[0].level;
}

static const float gains[] NOTE("scalar(type(8 3))") = {1, 0.3F};

static float gained(int which) {
    float x NOTE("scalar(range(0, 1))") = sensor;
    // TABLE: c:[[@LINE+1]]: in `gained`, a product parts from floating point by -0.05
    return x * gains[which];
}

static int is_low(void) {
    float x NOTE("scalar(range(0, 1000) type(32 4))") = sensor;
    // BRANCH: c:[[@LINE+1]]: in `is_low`, a comparison goes the other way in floating point
    return x < 0.01F;
}

// QUIET-NOT: parts
// QUIET: done
// QUIET-NOT: parts
int main(int argc, char **argv) {
    int fault = atoi(argv[argc - 1]);
    sensor = fault == 1 ? 20 : 7;
    sensor = power(sensor);
    sensor = 0.01F;
    sensor = drifted(fault == 2 ? 1000 : 3);
    sensor = 1;
    sensor = gained(fault == 3);
    sensor = fault == 4 ? 0.03F : 5;
    printf("done %d\n", is_low());
}
