// Casts, floor and comparisons of whole numbers that are divided or scaled agree with floating point.
// RUN: clang -O0 %s -lm -o %t.float
// RUN: %weftcc -O0 -fprecision-tuning -fweft-precision-traps %s -lm -o %t.traps
// RUN: %release_bin/weftcc -O2 -fprecision-tuning -Rpass=weft-precision -Rpass-missed=weft-precision \
// RUN:     -fno-caret-diagnostics %s -lm -o %t.tuned 2>&1 | FileCheck %s
// RUN: %python %S/compare.py 0 %t.float %t.traps %t.tuned
#include <math.h>
#include <stdio.h>
#define NOTE(text) __attribute__((annotate(text)))
#define COUNTS NOTE("scalar(range(0, 4095))")

static volatile int count, divisor;
static volatile float reading;

// CHECK-DAG: 2 of 2 operations in `tenths` are fixed point
static int tenths(float x COUNTS) {
    return (int)(x / 10.0F);
}

// CHECK-DAG: [[N:[0-9]]] of [[N]] operations in `wrapped` are fixed point
static int wrapped(float degrees COUNTS) {
    return (int)(degrees - 360.0F * floorf(degrees / 360.0F));
}

// CHECK-DAG: 2 of 2 operations in `shares` are fixed point
static int shares(float x COUNTS, float parts NOTE("scalar(range(1, 50))")) {
    return (int)(x / parts);
}

// CHECK-DAG: 3 of 3 operations in `root` are fixed point
static int root(int n NOTE("scalar(range(0, 4095))")) {
    float area NOTE("scalar()") = n * n;
    return (int)sqrtf(area);
}

// CHECK-DAG: 3 of 3 operations in `has_fever` are fixed point
static int has_fever(int tenths_of_degree NOTE("scalar(range(0, 4095))")) {
    float degrees NOTE("scalar()") = tenths_of_degree / 10.0F;
    return degrees > 366.3F;
}

static int thresholds(float x COUNTS) {
    return (x / 3.0F >= 1) + 2 * (x * 0.1F > 100) + 4 * (x / 7 == 11) + 8 * (x * 0.7F < 700);
}

// CHECK-DAG: c:[[@LINE+2]] stays floating point: its last bit in floating point may decide
static int scaled(float x COUNTS) {
    return (int)(x * 0.7F) + 4096 * (int)(x / 4095.0F * 255.0F);
}

static int in_doubles(double x COUNTS, double parts NOTE("scalar(range(1, 50))")) {
    return (int)(x / 10.0) + (int)(x * 99991 / parts);
}

int main(void) {
    for (count = 0; count <= 4095; count++) {
        reading = count;
        divisor = count % 50 + 1;
        printf("tenths %d\nwrapped %d\n", tenths(reading), wrapped(reading));
        printf("shares %d\nroot %d\n", shares(reading, divisor), root(count));
        printf("has_fever %d\nthresholds %d\n", has_fever(count), thresholds(count));
        printf("scaled %d\nin_doubles %d\n", scaled(count), in_doubles(count, divisor));
    }
}
