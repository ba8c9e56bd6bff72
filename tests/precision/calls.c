// Memory that goes through a recursive or an indirect call is converted, unless other code may call.
// RUN: %weftcc -O1 -fprecision-tuning -fweft-precision-traps -Rpass-analysis=weft-precision \
// RUN:     -Rpass-missed=weft-precision -fno-caret-diagnostics %s -o %t 2>&1 | FileCheck %s
// RUN: %t
#include <assert.h>
#include <stdlib.h>
#define NOTE(text) __attribute__((annotate(text)))
#define BOUNDED NOTE("scalar(range(-100, 100) final)")

static volatile int dial = 1;
static volatile float result;

static void halve_tree(float *v, int count) {
    for (int i = 0; i < count / 2; i++)
        v[i] = 0.5F * (v[i] + v[i + count / 2]);
    if (count > 2)
        halve_tree(v, count / 2);
}

static void doubled(float *v) {
    *v = 2 * *v + 1;
}

static void squared(float *v) {
    *v = *v * *v - 1;
}

static void (*const steps[])(float *) = {doubled, squared};

static int compare(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static void tripled(float *v) {
    *v = 3 * *v + 1;
}

int main(void) {
    // CHECK-DAG: c:[[@LINE+1]] has range {{.*}} and type(signed 32
    float tree[4] BOUNDED = {1, 2, 3, 6};
    halve_tree(tree, 4 * dial);
    assert(tree[0] == 3);

    // CHECK-DAG: c:[[@LINE+1]] has range {{.*}} and type(signed 32
    float stepped[1] BOUNDED = {1.5F};
    for (int i = 0; i < 2 * dial; i++)
        steps[i % 2](stepped);
    result = stepped[0];
    assert(result == 15);

    // The same function is called by the C library and by us.
    // CHECK-DAG: c:[[@LINE+1]] stays floating point
    float ours[2] BOUNDED = {-2, -3};
    float sorted[2] = {-2, -3};
    int (*comparisons[])(const void *, const void *) = {NULL, compare};
    qsort(sorted, 2, sizeof *sorted, compare);
    assert(comparisons[dial](&ours[0], &ours[1]) > 0 && sorted[0] == -3);

    // CHECK-DAG: c:[[@LINE+1]] has range {{.*}} and type(signed 32
    float *grown BOUNDED = malloc(sizeof *grown);
    grown[0] = 0.5F * dial;
    float *moved = realloc(grown, 4000 * sizeof *grown);
    moved[3999] = 3 * moved[0] + 1;
    assert(moved[3999] == 2.5F);
    free(moved);

    // CHECK-DAG: c:[[@LINE+1]] stays floating point: its address is passed to an unknown function
    float hidden[1] BOUNDED = {2};
    void (*volatile hook)(float *) = tripled;
    hook(hidden);
    assert(hidden[0] == 7);
}
