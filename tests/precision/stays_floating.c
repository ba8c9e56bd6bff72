// What cannot be proved in range, or is not all in view, stays floating point and stays right.
// RUN: %weftcc -O1 -fopenmp -fprecision-tuning -fweft-precision-traps %s -lm -lpthread -o %t \
// RUN:     -qopt-report=3 -qopt-report-phase=precision -qopt-report-stdout | FileCheck %s
// RUN: env OMP_NUM_THREADS=5 %t 100000
#include <assert.h>
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NOTE(text) __attribute__((annotate(text)))
#define EXPECT(value, wanted) assert(fabs((value) - (wanted)) <= 1e-5 * fabs((double)(wanted)))

static void loops(int n) {
    // CHECK-DAG: c:[[@LINE+1]] stays floating point: its range has no bound; annotate it with
    float unknown_trips NOTE("scalar()") = 0;
    // CHECK-DAG: c:[[@LINE+1]] stays floating point: its range has no bound; add `final`
    float outgrows NOTE("scalar(range(0, 1))") = 0;
    for (int i = 0; i < n; i++) {
        unknown_trips += 0.5F;
        outgrows += 0.25F;
    }
    EXPECT(unknown_trips, 0.5 * n);
    EXPECT(outgrows, 0.25 * n);

    // CHECK-DAG: c:[[@LINE+1]] has range [0, 1.5{{[0-9]*}}e+06] and type(signed
    float long_sum NOTE("scalar(range(0, 1))") = 0;
    for (int i = 0; i < 2000; i++)
        for (int j = 0; j < 1500; j++)
            long_sum += 0.5F;
    EXPECT(long_sum, 1.5e6);

    // CHECK-DAG: c:[[@LINE+1]] stays floating point: its range, {{[12]}} to 1.26765e+30, is too wide
    float doubling NOTE("scalar()") = 1;
    for (int i = 0; i < 100; i++)
        doubling *= 2;
    EXPECT(doubling, 0x1p100);
}

static void memory(void) {
    // CHECK-DAG: c:[[@LINE+1]] stays floating point: its address is passed to '{{.*}}sscanf'
    float scanned NOTE("scalar(range(0, 10))");
    sscanf("2.5", "%f", &scanned);
    EXPECT(scanned * scanned, 6.25);

    // CHECK-DAG: c:[[@LINE+1]] stays floating point: it is reached through a union or a cast
    float copied NOTE("scalar()") = 1;
    unsigned bits;
    memcpy(&bits, &copied, sizeof bits);
    assert(bits == 0x3f800000);

    union {
        float real;
        unsigned bits;
        // CHECK-DAG: c:[[@LINE+1]] stays floating point: it is reached through a union or a cast
    } both NOTE("scalar(range(0, 4))") = {2};
    both.real += scanned;
    assert(both.bits == 0x40900000);

    // CHECK-DAG: c:[[@LINE+1]] stays floating point: it is volatile
    volatile float port NOTE("scalar(range(0, 4))") = 3;
    // CHECK-DAG: c:[[@LINE+1]] has range [{{.*}}, 8{{[.0-9]*}}] and type(signed 32
    float doubled NOTE("scalar()") = 2 * port;
    EXPECT(doubled, 6);
}

static void threads(void) {
    // CHECK-DAG: c:[[@LINE+1]] stays floating point: its range has no bound
    float per_thread NOTE("scalar()") = 0;
    // CHECK-DAG: c:[[@LINE+1]] stays floating point
    float blocked NOTE("scalar()") = 0;
    // CHECK-DAG: c:[[@LINE+1]] has range [0, 50] and type(signed 32
    float beside_it NOTE("scalar()") = 0;
#pragma omp parallel
    {
#pragma omp atomic
        per_thread += 1000;
#pragma omp single
#pragma omp taskloop reduction(+ : blocked)
        for (int i = 0; i < 100; i++)
            blocked += 2;
#pragma omp for reduction(+ : beside_it)
        for (int i = 0; i < 100; i++)
            beside_it += 0.5F;
    }
    EXPECT(per_thread, 5000);
    EXPECT(blocked, 200);
    EXPECT(beside_it, 50);
}

// CHECK-DAG: c:[[@LINE+1]] stays floating point: its range has no bound
static float called_back NOTE("scalar()") = 1;

static void *callback(void *nothing) {
    called_back *= 1000;
    return nothing;
}

static float recursive(float x NOTE("scalar(range(0, 1) final)"), int depth) {
    return depth == 0 ? 0 : 3 * x + recursive(x, depth - 1);
}

// CHECK-DAG: c:[[@LINE+1]] stays floating point: 'jumps' uses it, and cannot be analysed
static float across_jump NOTE("scalar()") = 1;
static jmp_buf start;

static void jumps(void) {
    setjmp(start);
    across_jump *= 10;
    if (across_jump < 1e5F)
        longjmp(start, 1);
}

int main(int count, char **words) {
    loops(atoi(words[count - 1]));
    memory();
    threads();
    for (int i = 0; i < 3; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, callback, NULL);
        pthread_join(thread, NULL);
    }
    EXPECT(called_back, 1e9);
    EXPECT(recursive(0.5F, 1000), 1500);
    jumps();
    EXPECT(across_jump, 1e5);
}
