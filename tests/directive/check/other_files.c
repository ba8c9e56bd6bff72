// The accesses of a callee count, wherever it is defined.
// DEFINE: %{run} = %t/app && for which in 0 1 2 3; do not %t/app $which || exit 1; done 2>&1 | FileCheck %s
// DEFINE: %{flags} = -O2 -fopenmp-simd -fweft-check-directives -Wno-weft
// RUN: %fresh_folder && %weftcc %{flags} %s %S/Inputs/callees.c -o app && %{run}
// RUN: %release_bin/weftcc %{flags} -flto %s %S/Inputs/callees.c -o app && %{run}
// RUN: %release_bin/weftcc %{flags} -fPIC -shared %S/Inputs/callees.c -o libcallees.so
// RUN: %release_bin/weftcc %{flags} %s ./libcallees.so -o app && %{run}
#include <setjmp.h>
#include <stdlib.h>

enum { N = 3000 };
extern int tally[];
extern char marks[];
extern jmp_buf way_out;
static int a[N + 1], b[N];

void count(int bin), pass_on(int i, int back), note_call(void), leave_at(int i, int last);
__attribute__((pure)) int element(const int *array, int i);
int deep_element(const int *array, int i), with_scratch(int value), first_of(int count, ...);

static void colliding_update(int breaks) {
// CHECK: other_files.c:[[@LINE+3]]: error: the promise of `omp simd` is false
// CHECK-NEXT: callees.c:10: note: iteration 0 writes `tally[bin]`
// CHECK-NEXT: callees.c:10: note: iteration 1 reads `tally[bin]`
#pragma omp simd
    for (int i = 0; i < N; i++) {
        note_call(); // it is never inlined, and so runs lane by lane
        count(i >> breaks);
    }
}

static void order_within_callee(int breaks) {
// CHECK: note: iteration 1 reads `tally[i - back]`
// CHECK-NEXT: note: iteration 2 writes `tally[i]`
#pragma omp simd
    for (int i = 1; i < N; i++)
        pass_on(i, breaks && i > 1 ? -1 : 1);
}

static void against_the_loop(int breaks) {
#pragma omp simd
    for (int i = 1; i < N; i++) {
        b[i] = with_scratch(i) + first_of(1, i) + with_scratch(element(a, i + 1));
        // CHECK: other_files.c:[[@LINE+2]]: note: iteration 0 writes `a[i]`
        // CHECK-NEXT: callees.c:23: note: iteration 1 reads `array[i]`
        a[i] = deep_element(a, i - breaks);
    }
}

// What is called after the loop was left is no part of it.
static void left_by_jump(int breaks) {
    if (!setjmp(way_out)) {
#pragma ivdep
        for (int i = 0; i < N; i++) {
            leave_at(i, 10);
            // CHECK: note: iteration 0 writes `a[b[0] + (i >> breaks)]`
            a[b[0] + (i >> breaks)] = i;
        }
    }
    b[1] = deep_element(a, 9);
}

int main(int count, char **words) {
    void (*const cases[])(int) = {colliding_update, order_within_callee, against_the_loop,
                                  left_by_jump};
    for (unsigned i = 0; i < sizeof cases / sizeof *cases; i++)
        cases[i](count > 1 && i == strtoul(words[1], NULL, 10));
}
