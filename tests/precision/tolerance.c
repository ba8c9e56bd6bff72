// A tolerance buys 16-bit memory and products, and is kept. Memory whose layout shows keeps its size.
// RUN: clang %s -lm -o %t.float
// RUN: %weftcc -g -fprecision-tuning -fweft-precision-traps -fprecision-errors=%t.bounds -fverify-intermediate-code %s -lm -o %t 2>&1 | FileCheck %s --check-prefix=WARNS
// RUN: FileCheck %s < %t.bounds && %python %S/within_bounds.py %t.bounds %t.float %t
// RUN: llvm-nm -S %t | FileCheck %s --check-prefix=SIZE
// RUN: gdb -nx -batch -ex 'print layers[1]' %t | grep -F '{weights = {{0.5, -0.25}, {0.125, 0.75}}, biases = {-0.5, 0.0625}}'
// RUN: %release_bin/weftcc -w -O2 -fprecision-tuning %s -lm -o %t && %python %S/within_bounds.py %t.bounds %t.float %t
// RUN: %release_bin/weftcc -w -fprecision-compare %s -lm -o %t && not %t 2>&1 >/dev/null | grep '`impossible` parts'
// RUN: %release_bin/weftcc -w -fprecision-tuning -fprecision-tolerance=0.01 -S -emit-llvm %s -o - | FileCheck %s --check-prefix=FLAG
//
// The same with no annotation, at the link.
// RUN: rm -f %t.ranges && %release_bin/weftcc -DPLAIN -fprecision-profile-generate=%t.ranges %s -lm -o %t && %t > /dev/null
// RUN: printf 'source - tolerance.c\ntolerance network:out 0.05\n' >> %t.ranges
// RUN: %release_bin/weftcc -DPLAIN -O1 -flto -fprecision-tuning -fprecision-profile-use=%t.ranges -fprecision-errors=stderr %s -lm -o %t 2>&1 | grep "'network:out'.*signed 16.*error at most"
// RUN: echo 'tolerance network:out 0' >> %t.ranges
// RUN: not %weftcc -fprecision-tuning -fprecision-profile-use=%t.ranges -c %s -o %t.o 2>&1 | grep 'ranges:[0-9]*: .*above zero'
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef PLAIN
#define NOTE(text)
#else
#define NOTE(text) __attribute__((annotate(text)))
#endif
#define INPUT NOTE("scalar(range(-1, 1))")

static volatile short counts;
static volatile float result;
static volatile int choice;
#define sensor (counts / 32768.0F)

typedef struct {
    float weights[2][2], biases[2];
} Layer;
// SIZE-DAG: 0018 {{.}} layers
static const Layer layers[2] = {{{{0.3F, -0.7F}, {0.9F, 0.1F}}, {0.1F, -0.2F}},
                                {{{0.5F, -0.25F}, {0.125F, 0.75F}}, {-0.5F, 0.0625F}}};

static void apply(const Layer *layer, const float *from, float *to) {
    for (int i = 0; i < 2; i++) {
        float sum = layer->biases[i];
        for (const float *w = layer->weights[i], *x = from; x < from + 2;)
            sum += *w++ * *x++;
        to[i] = sum;
    }
}

// CHECK-DAG: 'network': {{.*}} type(signed 16 {{.*}} error at most 0.00
static void network(void) {
    float in[2] INPUT, out[2] NOTE("target('network') tolerance(0.01) scalar()");
    in[0] = sensor;
    in[1] = -sensor / 3;
    float *hidden = malloc(4 * sizeof *hidden);
    memset(hidden, 0, 4 * sizeof *hidden);
    apply(&layers[0], in, hidden);
    memcpy(hidden + 2, hidden, 2 * sizeof *hidden);
    apply(&layers[1], &hidden[2], out);
    free(hidden);
    printf("network %.9g\nnetwork %.9g\n", out[0], out[1]);
}

#define TABLE {0.11, -0.23, 0.37, 0.41}
// SIZE-DAG: 0008 {{.}} doubles
static const double doubles[] = TABLE;
// SIZE-DAG: 0010 {{.}} measured
static const float measured[] = TABLE;
// SIZE-DAG: 0010 {{.}} pointed_into
static const float pointed_into[] = TABLE;
static const float *const middles[] = {&pointed_into[1], &pointed_into[2]};
// SIZE-DAG: 0010 {{.}} shown
static const float shown[] = TABLE;
// SIZE-DAG: 0014 {{.}} mixed
static const struct {
    int count;
    float values[4];
} mixed = {4, TABLE};

static void layouts(void) {
    float x INPUT = sensor;
    const float *at = &measured[choice & 3], *other = &measured[choice & 1];
    float y NOTE("target('layouts') tolerance(0.01) scalar()") =
        x * (doubles[(at - other) & 3] + *at + *middles[choice & 1] + shown[choice & 3] +
             mixed.values[(choice + mixed.count) & 3]);
    result = shown[choice & 1];
    printf("layouts %.9g\n", y);
}

// SIZE-DAG: 0010 {{.}} for_flag
// FLAG: @for_flag = {{.*}} [4 x i16]
static const float for_flag[] = TABLE;
// SIZE-DAG: 0010 {{.}} fine
static const float fine[] = TABLE;

static void limits(void) {
    float x INPUT = sensor;
    float a NOTE("target('unstated') scalar()") = x * x * for_flag[choice & 3];
    // CHECK-DAG: 'tight': {{.*}} error at most {{.*}}e-07
    float b NOTE("target('tight') tolerance(1e-6) scalar()") = x * x * fine[choice & 3];
    // WARNS: warning: {{.*}}target 'impossible' is not proved to be within its tolerance of 1e-12: the bound is
    // WARNS-NOT: warning:
    float impossible NOTE("target('impossible') tolerance(1e-12) scalar()") = x * x * 0.3F;
    printf("unstated %.9g\ntight %.9g\nimpossible %.9g\n", a, b, impossible);
}

int main(void) {
    for (choice = 0; choice <= 40; choice++) {
        counts = (short)(choice * 1638 - 32760);
        network();
        limits();
        layouts();
    }
}
