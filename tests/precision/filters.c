// Stable linear filters get a range and an error bound with no `final`, and keep to them on the
// input that excites them most. Those that are unstable, or that are tampered with, get none.
// RUN: clang %s -lm -o %t.float
// RUN: %weftcc -fprecision-tuning -fweft-precision-traps -fprecision-errors=%t.bounds %s -lm -o %t
// RUN: FileCheck %s < %t.bounds && %python %S/within_bounds.py %t.bounds %t.float %t
#include <math.h>
#include <stdio.h>
#define NOTE(text) __attribute__((annotate(text)))
#define TARGET(name) NOTE("target('" name "') scalar()")
#define SHOW(name, value) printf(name " %.9g\n", value)

static volatile float sensor;
static volatile int length = 600, period;

static float sample(int n) {
    sensor = n / period % 2 ? 1 : -1;
    float x NOTE("scalar(range(-1, 1))") = sensor;
    return x;
}

// CHECK-DAG: 'resonant': range [-{{[0-9]\.}}{{.*}} type(signed 32 {{.*}} error at most
static void resonant(void) {
    float y1 = 0, y2 = 0;
    for (int n = 0; n < length; n++) {
        float y TARGET("resonant") = 0.01F * sample(n) + 1.9F * y1 - 0.95F * y2;
        y2 = y1;
        y1 = y;
        SHOW("resonant", y);
    }
}

typedef struct {
    float first, second;
} Section;
static Section sections[2];
static const float coefficients[2][5] = {{0.9565F, -1.913F, 0.9565F, -1.9112F, 0.915F},
                                         {0.0675F, 0.1349F, 0.0675F, -1.143F, 0.4128F}};

static float transposed(Section *s, const float *c, float x) {
    float y = c[0] * x + s->first;
    s->first = c[1] * x - c[3] * y + s->second;
    s->second = c[2] * x - c[4] * y;
    return y;
}

// CHECK-DAG: 'blocks': {{.*}} type(signed 32 {{.*}} error at most
static void blocks(void) {
    for (int block = 0; block < length / 32; block++) {
        for (int n = 0; n < 32; n++) {
            float x = sample(32 * block + n);
            for (int k = 0; k < 2; k++)
                x = transposed(&sections[k], coefficients[k], x);
            float y TARGET("blocks") = x;
            SHOW("blocks", y);
        }
    }
}

// CHECK-DAG: 'variable': {{.*}} type(signed 32 {{.*}} error at most
static void state_variable(void) {
    float low TARGET("variable") = 0, band = 0;
    for (int n = 0; n < length; n++) {
        low += 0.2F * band;
        band += 0.2F * (sample(n) - low - 0.3F * band);
        SHOW("variable", low);
    }
}

// CHECK-DAG: 'unstable': {{.*}} floating point, no error bound
static void unstable(void) {
    float y1 = 0, y2 = 0;
    for (int n = 0; n < length; n++) {
        float y TARGET("unstable") = 0.01F * sample(n) + 1.9F * y1 - 1.01F * y2;
        y2 = y1;
        y1 = y;
        SHOW("unstable", y);
    }
}

// Each block is stable, but not what happens between them.
// CHECK-DAG: 'pumped': {{.*}} floating point, no error bound
static void pumped(void) {
    static Section state;
    for (int block = 0; block < length / 32; block++) {
        for (int n = 0; n < 32; n++) {
            float y TARGET("pumped") = transposed(&state, coefficients[0], sample(n));
            SHOW("pumped", y);
        }
        state.second *= -3;
    }
}

int main(void) {
    period = 14;
    resonant();
    state_variable();
    unstable();
    period = 45;
    blocks();
    pumped();
}
