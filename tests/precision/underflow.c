// What depends on small values gets more bits, or stays floating point. Every range here is true.
// RUN: clang -O0 %s -lm -o %t.float
// RUN: %weftcc -O0 -fprecision-tuning -fweft-precision-traps %s -lm -o %t.traps
// RUN: %release_bin/weftcc -O2 -fprecision-tuning -Rpass=weft-precision -Rpass-missed=weft-precision \
// RUN:     -fno-caret-diagnostics %s -lm -o %t.tuned 2>&1 | FileCheck %s
// RUN: %python %S/compare.py 2e-3 %t.float %t.traps %t.tuned
#include <float.h>
#include <math.h>
#include <stdio.h>
#define NOTE(text) __attribute__((annotate(text)))
#define WIDE NOTE("scalar(range(-100, 100))")

static volatile float sensor;
static volatile short adc;

// CHECK-DAG: c:[[@LINE+1]] stays floating point: {{.*}} at {{.*}}c:[[@LINE+2]] needs more accuracy
static float softened(float x WIDE, float y WIDE) {
    float unit NOTE("scalar(range(-1, 1))") = x / sqrtf(x * x + y * y + 1e-12F);
    return unit;
}

static float guarded(float x WIDE, float y WIDE) {
    return x == 0 && y == 0 ? 0 : x / sqrtf(x * x + y * y);
}

static float slope(float rise WIDE, float from WIDE, float to WIDE) {
    return rise / (to - from);
}

static float decibels(float x WIDE) {
    return 10 * log10f(x * x);
}

static float power_law(float x WIDE) {
    return powf(x * x, -0.3F);
}

static float inverse_root(float x WIDE) {
    union {
        float real;
        int bits;
    } guess = {x * x};
    guess.bits = 0x5f3759df - (guess.bits >> 1);
    return guess.real;
}

static int same_side(float a WIDE, float b WIDE) {
    return a * b > 0;
}

static int is_positive(float a WIDE) {
    return a > 0;
}

static int exceeds(float a WIDE, float b WIDE) {
    return a * b > 3e-13F;
}

static float through_memory(float x WIDE) {
    static float squares[2] NOTE("scalar()");
    squares[adc & 1] = x * x;
    return sqrtf(squares[adc & 1]);
}

static float softmax(float shift NOTE("scalar(range(-40, 10))")) {
    float powers[3] NOTE("scalar()"), total NOTE("scalar()") = 0;
    for (int i = 0; i < 3; i++) {
        powers[i] = expf(shift - i);
        total += powers[i];
    }
    float share NOTE("scalar(range(0, 1))") = powers[1] / total;
    return share;
}

// CHECK-DAG: 6 of 6 operations in `flushes` are fixed point
static int flushes(float x WIDE, float y WIDE) {
    return fabsf(x * 0.5F - y * 0.25F) < FLT_MIN;
}

// These are widened, and so stay fixed point.
// CHECK-DAG: 4 of 4 operations in `length` are fixed point
static float length(float x WIDE, float y WIDE) {
    return sqrtf(x * x + y * y);
}

// CHECK-DAG: 1 of 1 operations in `heading` are fixed point
static float heading(float x WIDE, float y WIDE) {
    return atan2f(y, x);
}

// CHECK-DAG: 5 of 5 operations in `turns_left` are fixed point
static int turns_left(float ax WIDE, float ay WIDE, float bx WIDE, float by WIDE) {
    return ax * by - ay * bx > 0;
}

// What is made from an integer is never nearer to zero than one step.
// CHECK-DAG: 4 of 4 operations in `resistance` are fixed point
static float resistance(void) {
    float volts NOTE("scalar()") = adc * 1e-4F;
    float ohms NOTE("scalar(range(-2e4, 2e4))") = (volts + 1) / volts;
    return ohms;
}

// CHECK-DAG: 4 of 4 operations in `decay` are fixed point
static int decay(void) {
    float error NOTE("scalar(range(-1000, 1000) final)") = sensor;
    int trips = 0;
    for (; fabsf(error) > 1e-4F && trips < 1000000; trips++)
        error -= 0.0005F * error;
    return trips;
}

static int halvings(void) {
    float x NOTE("scalar(range(0, 1000) final)") = sensor;
    int trips = 0;
    for (; x > 0 && trips < 1000; trips++)
        x *= 0.5F;
    return trips;
}

int main(void) {
    for (sensor = 50; sensor > 1e-9F; sensor *= 0.03F) {
        printf("softened %.9g\nguarded %.9g\n", softened(sensor, sensor), guarded(sensor, sensor));
        printf("slope %.9g\n", slope(sensor, sensor, 1.5F * sensor));
        printf("decibels %.9g\npower_law %.9g\n", decibels(sensor), power_law(sensor));
        printf("inverse_root %.9g\n", inverse_root(sensor));
        printf("same_side %d %d\n", same_side(sensor, sensor), same_side(sensor, -sensor));
        printf("is_positive %d\nexceeds %d\n", is_positive(sensor), exceeds(sensor, sensor));
        printf("heading %.9g\n", heading(sensor, 0.3F * sensor));
    }
    for (sensor = 50; sensor > 1e-4F; sensor *= 0.03F) {
        printf("length %.9g\n", length(sensor, sensor));
        printf("through_memory %.9g\n", through_memory(sensor));
        printf("flushes %d %d\n", flushes(sensor, sensor), flushes(0 * sensor, 0 * sensor));
        printf("turns_left %d\n", turns_left(sensor, sensor, sensor, 1.1F * sensor));
    }
    for (adc = 1; adc < 4000; adc *= 7)
        printf("resistance %.9g\n", resistance());
    sensor = -30;
    printf("softmax %.9g\ndecay %d\n", softmax(sensor), decay());
    sensor = 30;
    printf("halvings %d\n", halvings());
}
