// State neither drifts nor stops moving, wherever it is kept. Every range here is true.
// RUN: clang -O0 %s -lm -o %t.float
// RUN: %weftcc -O0 -fprecision-tuning -fweft-precision-traps %s -lm -o %t.traps
// RUN: %release_bin/weftcc -O2 -fprecision-tuning -Rpass=weft-precision -Rpass-missed=weft-precision \
// RUN:     -fno-caret-diagnostics %s -lm -o %t.tuned 2>&1 | FileCheck %s
// RUN: %python %S/compare.py 1e-2 %t.float %t.traps %t.tuned
#include <math.h>
#include <stdio.h>
#define NOTE(text) __attribute__((annotate(text)))
#define STATE "scalar(range(-1000, 1000) final)"

static volatile float offset = 0.004F;
static volatile short adc;
static volatile int steps = 1000000;

static float alone NOTE(STATE);
// CHECK-DAG: c:[[@LINE+4]] stays floating point: field 'integral': the step that is added at
static struct {
    int calls;
    float integral;
} loop NOTE("struct[void, " STATE "]");
static float positions[2] NOTE("scalar(range(-100, 100) final)") = {0.01F, 0.01F};

// CHECK-DAG: 3 of 3 operations in `in_register` are fixed point
static float in_register(void) {
    float integral NOTE(STATE) = 0;
    for (int t = 0; t < 200000; t++) {
        float error NOTE("scalar(range(-100, 100))") = offset;
        integral += 0.5F * error * 1e-4F;
    }
    return integral;
}

// CHECK-DAG: 2 of 2 operations in `in_global` are fixed point
static void in_global(float error NOTE("scalar(range(-100, 100))")) {
    alone += error * 5e-5F;
}

static void in_struct(float error NOTE("scalar(range(-100, 100))")) {
    loop.integral += error * 5e-5F;
}

// The second step lands on a tie half of the time.
// CHECK-DAG: 6 of 6 operations in `move` are fixed point
static void move(void) {
    float speed NOTE("scalar(range(-20, 20))") = adc * (20.0F / 32768);
    positions[0] += speed * 0.3F;
    positions[1] += speed * (1.0F / 16384 + 0.25F);
}

int main(void) {
    unsigned noise = 1;
    for (int t = 0; t < steps; t++) {
        noise = noise * 1664525 + 1013904223;
        adc = (short)(noise >> 16 | 1);
        move();
        adc = (short)-adc;
        move();
    }
    printf("drift %.9g %.9g\n", positions[0], positions[1]);
    for (int t = 0; t < steps / 5; t++) {
        in_global(offset);
        in_struct(offset);
    }
    printf("in_register %.9g\n", in_register());
    printf("in_global %.9g\nin_struct %.9g\n", alone, loop.integral);
}
