// Sums that threads combine saturate if their range is false, and are right if only a part leaves it.
// RUN: %weftcc -O0 -fopenmp -fprecision-tuning -fweft-precision-traps -Rpass-analysis=weft-precision %s -lm -o %t 2>&1 | FileCheck %s
// RUN: env OMP_NUM_THREADS=1 %t && env OMP_NUM_THREADS=2 %t && env OMP_NUM_THREADS=8 %t
// RUN: %release_bin/weftcc -O2 -fopenmp -fprecision-tuning %s -lm -o %t && env OMP_NUM_THREADS=4 %t
#include <assert.h>
#include <math.h>
#define NOTE(text) __attribute__((annotate(text)))
#define TOTAL(name) NOTE("target('" name "') scalar(range(-10, 10) final)")
#define TERM(range) float x NOTE("scalar(range(" range "))") = sensor

static volatile float sensor;
static volatile int count;

// CHECK-DAG: target 'reduced': {{.*}} type(signed 32
static float reduced(int n) {
    float sum TOTAL("reduced") = 0;
    TERM("-1, 1");
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++)
        sum += x * x;
    return sum;
}

// CHECK-DAG: target 'atomic': {{.*}} type(signed 32
static float atomic(int n) {
    float sum TOTAL("atomic") = 0;
    TERM("-1, 1");
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
#pragma omp atomic
        sum -= x * 0.9F * x * x;
    }
    return sum;
}

// CHECK-DAG: target 'own': {{.*}} type(signed 32
static double own_parts(int n NOTE("scalar(range(0, 10))")) {
    double sum TOTAL("own") = 0;
    TERM("-1, 1");
#pragma omp parallel
    {
        double own = 0;
#pragma omp for nowait
        for (int i = 0; i < n; i++)
            own += x * x;
#pragma omp critical
        sum += own;
    }
    return sum;
}

// CHECK-DAG: target 'counted': {{.*}} type(signed 32
static float counted(int n NOTE("scalar(range(0, 10))")) {
    float sum NOTE("target('counted') scalar()") = 0;
    TERM("-1, 1");
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++)
        sum += x * 0.9F;
    return sum;
}

// CHECK-DAG: target 'large': {{.*}} type(signed 32
static float large_term(void) {
    float sum TOTAL("large") = 0;
    TERM("-4, 4");
#pragma omp parallel for
    for (int i = 0; i < 4; i++) {
#pragma omp atomic
        sum += x * x * 0.9F * x;
    }
    return sum;
}

// Each of two threads gets the terms of one sign.
static float alternating(int n) {
    float sum TOTAL("alternating") = 3;
    TERM("-1, 1");
#pragma omp parallel for reduction(+ : sum) schedule(static, 1)
    for (int i = 0; i < n; i++)
        sum += (i & 1 ? x : -x) * 0.9F;
    return sum;
}

int main(void) {
    sensor = 1;
    count = 8;
    assert(reduced(count) == 8 && own_parts(count) == 8);
    assert(fabsf(atomic(count) + 7.2F) < 0.1F && fabsf(counted(count) - 7.2F) < 0.1F);
    for (count = 20; count < 20000; count = count * 3 / 4 * 2) {
        assert(reduced(count) >= 12 && own_parts(count) >= 10);
        assert(atomic(count) <= -12 && counted(count) >= 9);
        assert(fabsf(alternating(count) - 3) < 1e-2F);
    }
    sensor = 3;
    assert(large_term() >= 12);
}
