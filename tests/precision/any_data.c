// A range that the program does not enforce is not relied on. Each function here has one, and a sum or a
// product that would wrap if it were.
// RUN: %weftcc -O0 -fprecision-tuning -fweft-precision-traps %s -lm -o %t && %t
// RUN: %release_bin/weftcc -O2 -fprecision-tuning -Rpass-analysis=weft-precision %s -lm -o %t 2>&1 | FileCheck %s
// RUN: %t
#include <assert.h>
#include <math.h>
#define NOTE(text) __attribute__((annotate(text)))
#define TARGET(name) NOTE("target('" name "') scalar()")
#define KEPT(range) NOTE("scalar(range(" range ") disabled)")
#define COUNT(most) int n NOTE("scalar(range(0, " #most "))") = count
#define UNIT float x NOTE("scalar(range(-1, 1))") = sensor

static volatile float sensor;
static volatile int count;

// Each term is clamped to the range of the largest.
// CHECK-DAG: target 'elements': {{.*}} type(signed 32
static float elements(void) {
    float small KEPT("-0.01, 0.01") = sensor, large KEPT("-7, 7") = sensor;
    float v[] NOTE("scalar(disabled)") = {small, small, small, small, small, large};
    float sum TARGET("elements") = 0;
    for (int i = 0; i < 6; i++)
        sum += v[i] * v[i];
    return sum;
}

// CHECK-DAG: target 'trips': {{.*}} type(signed 32
static float trips(void) {
    float term KEPT("-1, 1") = sensor, sum TARGET("trips") = 0;
    for (int i = 0; i < 20; i++) {
        sum += term * term;
        term *= 0.25F;
    }
    return sum;
}

// CHECK-DAG: target 'nan': {{.*}} type(signed
static float clamped_nan(void) {
    static const float most[] = {4, 0.01F, 0.01F, 0.01F, 0.01F, 0.01F};
    float sum TARGET("nan") = 0, raw NOTE("scalar(disabled)") = sensor;
    UNIT;
    for (int i = 0; i < 6; i++) {
        float held NOTE("scalar(disabled)") = raw > most[i] ? most[i] : raw < 0 ? 0 : raw;
        sum += held * held * x * x;
    }
    return sum;
}

// What is learnt of a clamped copy is not true of the original.
// CHECK-DAG: target 'original': {{.*}} type(signed 32
static float original(void) {
    UNIT;
    float wide NOTE("scalar()") = x * 100, copy NOTE("scalar(range(-1, 1) final)") = wide;
    float square TARGET("original") = 1;
    if (copy > 0.5F)
        square = wide * wide;
    return square;
}

// CHECK-DAG: target 'compounded': {{.*}} type(signed 32
static float compounded(void) {
    COUNT(20);
    float growth TARGET("compounded") = 1;
    for (int i = 0; i < n; i++)
        growth *= 1.1F;
    return growth;
}

// CHECK-DAG: target 'tripled': {{.*}} type(signed 32
static float tripled(void) {
    COUNT(6);
    float state TARGET("tripled") = 1;
    for (int i = 0; i < n; i++)
        state = 3 * state + 0.5F;
    return state;
}

// CHECK-DAG: target 'overloaded': {{.*}} type(signed 32
static float overloaded(void) {
    COUNT(10);
    UNIT;
    float level TARGET("overloaded") = x * x + 1;
    if (n > 100) {
        count = n;
        level = level * 50 + 1000;
    }
    return level * level;
}

int main(void) {
    for (sensor = 1; sensor < 1e30F; sensor *= 7) {
        assert(elements() >= 1.0F);
        assert(trips() >= 1.06F);
        assert(original() >= 1);
    }
    sensor = NAN;
    assert(clamped_nan() >= 0);
    sensor = 1;
    for (count = 21; count < 1000; count += 37) {
        assert(compounded() >= 6.7F);
        assert(tripled() >= 900);
        assert(overloaded() >= 3.99F);
    }
}
