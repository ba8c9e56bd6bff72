// Data that breaks its annotation is followed for a quarter more, and then saturates. Nothing wraps.
// RUN: %weftcc -O0 -fprecision-tuning -fweft-precision-traps %s -lm -o %t && %t
// RUN: %release_bin/weftcc -O2 -fprecision-tuning -Rpass=weft-precision %s -lm -o %t 2>&1 | FileCheck %s
// RUN: %t
// RUN: %release_bin/weftcc -O2 -fprecision-tuning -fprecision-bits=24 %s -lm -o %t && %t
#include <assert.h>
#include <math.h>
#define NOTE(text) __attribute__((annotate(text)))
#define AMPERES NOTE("scalar(range(-10, 10))")

static volatile float sensor, result;
static volatile int count;

// CHECK-DAG: 2 of 2 operations in `power` are fixed point
static float power(float i AMPERES) {
    return i * i * 1.2F;
}

// CHECK-DAG: 3 of 3 operations in `is_broken` are fixed point
static int is_broken(float i AMPERES) {
    result = i * i + 1;
    return i > 60;
}

// CHECK-DAG: 2 of 3 operations in `checked_root` are fixed point
static float checked_root(float x NOTE("scalar(range(0, 10))")) {
    if (x < 0)
        return -1;
    return 2 * sqrtf(x);
}

// CHECK-DAG: 3 of 3 operations in `from_counts` are fixed point
static float from_counts(int n NOTE("scalar(range(0, 1000))")) {
    float x NOTE("scalar()") = n * 0.01F;
    return x * x;
}

// CHECK-DAG: 2 of 2 operations in `sum_of` are fixed point
static float sum_of(int n NOTE("scalar(range(0, 100))"), float x AMPERES) {
    float sum NOTE("scalar()") = 0;
    for (int i = 0; i < n; i++)
        sum += 0.5F * x;
    return sum;
}

// CHECK-DAG: 2 of 2 operations in `wound_up` are fixed point
static float wound_up(float x AMPERES) {
    static float integral NOTE("scalar(range(-50, 50) final)");
    for (int i = 0; i < count; i++)
        integral += 0.3F * x;
    return integral;
}

typedef struct {
    float c, s;
} Rotor;
static Rotor rotor NOTE("struct[scalar(range(-2, 2) final), scalar(range(-2, 2) final)]") = {1, 1};

// CHECK-DAG: 4 of 4 operations in `grown` are fixed point
static Rotor grown(Rotor r, float rate NOTE("scalar(range(0, 0.1))")) {
    r.c += rate * r.s;
    r.s += rate * r.c;
    return r;
}

// The comparison stays floating point, so it may take a way that the range rules out.
static float far_out(float x NOTE("scalar(range(-10, 10) disabled)"), float y AMPERES) {
    float level NOTE("scalar()") = y * y;
    if (x > 1e6F) {
        result = 0;
        level = level * 50 + 1000;
    }
    return level * y;
}

static int state_of(float celsius NOTE("scalar(range(-40, 125))")) {
    return isnan(celsius) ? -1 : celsius > 100;
}

static int differs_from_itself(float x AMPERES) {
    float kept[2] NOTE("scalar()") = {0, 0};
    kept[count & 1] = x * x + 3 * x;
    return kept[count & 1] != kept[count & 1];
}

static int is_usable(float x AMPERES) {
    return isfinite(0.3F * x + x * x);
}

int main(void) {
    sensor = 12;
    assert(fabsf(power(sensor) - 172.8F) < 0.01F);
    for (sensor = 13; sensor < 1e30F; sensor *= 1.7F) {
        assert(power(sensor) > 185 && power(-sensor) > 185);
        assert(is_broken(sensor) == (sensor > 60) && !is_broken(-sensor));
        assert(checked_root(-sensor) == -1 && checked_root(sensor) > 7);
    }
    for (count = 1300; count < 1000000; count *= 3) {
        sensor = 10;
        assert(from_counts(count) > 150 && sum_of(count, sensor) >= 500);
        assert(wound_up(sensor) > 60 && wound_up(-sensor) < -60);
    }
    sensor = 0.1F;
    for (int i = 0; i < count / 1000; i++)
        rotor = grown(rotor, sensor);
    result = rotor.c + rotor.s;
    assert(result == 5);

    sensor = 2e6F;
    assert(fabsf(far_out(sensor, sensor / 1e6F) - 2400) < 0.1F);

    sensor = NAN;
    assert(state_of(sensor) == -1 && differs_from_itself(sensor) && !is_usable(sensor));
    sensor = INFINITY;
    assert(state_of(sensor) == 1 && !is_usable(sensor));
    sensor = 3;
    assert(state_of(sensor) == 0 && !differs_from_itself(sensor) && is_usable(sensor));
}
