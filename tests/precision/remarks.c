// What the user is told is true, is complete, and goes back to the cause.
// RUN: %weftcc -O2 -fprecision-tuning -Rpass=weft-precision -Rpass-missed=weft-precision \
// RUN:     -Rpass-analysis=weft-precision -fno-caret-diagnostics -S %s -o %t.s 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=CODE < %t.s
// The names of fields come from debug information, which must leave no trace.
// RUN: %weftcc -O2 -fprecision-tuning -S %s -o - | diff %t.s -
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#define NOTE(text) __attribute__((annotate(text)))

float escaped(const char *text) {
    // CHECK-DAG: target 'value': range [-inf, inf], floating point, no error bound
    float value[1] NOTE("target('value') scalar()") = {0};
    sscanf(text, "%f", value);
    return value[0];
}

float loose(float x NOTE("scalar(range(-100, 100))")) {
    // CHECK-DAG: target 'angle': range [-1.5{{.*}}], type(signed 32 {{29|30}})
    float angle NOTE("target('angle') scalar(range(-2e8, 2e8))") = atanf(x);
    return angle;
}

typedef struct {
    float p, i;
} Gains;
static struct controller {
    Gains gains;
    float total;
    // CHECK-DAG: c:[[@LINE+1]] stays floating point: field 'gains.i': its range has no bound; {{.*}} (it depends on data from outside, at {{.*}}c:[[@LINE+4]])
} pid NOTE("struct[struct[scalar(range(0, 1)), scalar()], void]");

float retune(const float *setting) {
    pid.gains.i = 2 * *setting;
    return pid.gains.i * pid.gains.p;
}

// CHECK-DAG: 0 of 2 operations in `sweep` are fixed point
static void sweep(float *v, int times) {
    for (int s = 0; s < times; s++)
        for (int i = 1; i < 8; i++)
            v[i] = v[i] * 1.5F + v[i - 1];
}

float swept(int times) {
    // CHECK-DAG: c:[[@LINE+1]] stays floating point: {{.*}} (it grows by feedback, at {{.*}}c:[[@LINE-4]])
    float v[8] NOTE("scalar()") = {1, 2, 3};
    sweep(v, times);
    return v[7];
}

// CHECK-DAG: 0 of 1 operations in `jumps` are fixed point
float jumps(jmp_buf start, float x) {
    return setjmp(start) ? 0 : 3 * x;
}

// CHECK-DAG: c:[[@LINE+1]] stays floating point: converting to fixed point and back would cost more
float one_sum(float a NOTE("scalar(range(0, 1))"), float b NOTE("scalar(range(0, 1))")) {
    return a + b;
}

// A root that stays floating point is still narrowed to that of a float.
// CODE-LABEL: narrowed:
// CODE-NOT: cvtsd2ss
// CODE: sqrtss
// CODE-NOT: cvtsd2ss
// CODE: .Lfunc_end
float narrowed(float a NOTE("scalar(range(1, 9))"), float b NOTE("scalar(range(1, 9))")) {
    return sqrt(a * b - 4 * a); // NOLINT(performance-type-promotion-in-math-fn)
}
