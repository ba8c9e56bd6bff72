// A nest's tests of its subscripts are made ahead of it. One that fails does so in its turn.
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.want
// DEFINE: %{build} = %weftcc -O2 -fverify-intermediate-code %s -o %t
// RUN: %{build} -DREORDERED -fweft-force-nests=3 -qopt-report=2 -qopt-report-stdout | FileCheck %s
// RUN: %t | diff - %t.want
#include "Inputs/trials.h"

#include <limits.h>
#include <setjmp.h>

static jmp_buf failure;

_Noreturn NEST static void fail(long where) {
    result = (double)where + 1;
    longjmp(failure, 1);
}

#define COLUMNS(name, Counter, from, fails)                                                        \
    NEST void name(Counter n, Counter low, Counter high, double *a, const double *b) {             \
        for (Counter j = 0; j < n; j++) {                                                          \
            for (Counter i = from; i < n; i++) {                                                   \
                if (fails)                                                                         \
                    fail(i * 100 + j);                                                             \
                a[i * n + j] += b[i];                                                              \
            }                                                                                      \
        }                                                                                          \
    }

// CHECK-LABEL: report for: within
// CHECK-DAG: loops were interchanged
// CHECK-DAG: the tests of the subscripts are made once
COLUMNS(within, int, 0, i < low || i >= high)

// CHECK-LABEL: report for: up_to
// CHECK: the tests of the subscripts are made once
COLUMNS(up_to, long, j, i - j + low > high)

// The sum may wrap around.
// CHECK-LABEL: report for: wrapping
// CHECK: the tests of the subscripts are made once
COLUMNS(wrapping, unsigned, 0, i + j + low >= high)

// CHECK-LABEL: report for: differing
// CHECK: the tests of the subscripts are made once
COLUMNS(differing, size_t, 0, i + j + low == high)

// CHECK-LABEL: report for: on_data
// CHECK-NOT: made once
COLUMNS(on_data, int, 0, J[i] >= high)

// CHECK-LABEL: report for: main
#define TRY(order, ...)                                                                            \
    do {                                                                                           \
        fill();                                                                                    \
        if (!setjmp(failure))                                                                      \
            __VA_ARGS__;                                                                           \
        conclude(#__VA_ARGS__, order);                                                             \
    } while (0)

int main(void) {
    TRY(NEW_ORDER, within(20, 0, 20, A, B));
    TRY(NEW_ORDER, within(20, INT_MIN, INT_MAX, A, B));
    TRY(SOURCE_ORDER, within(20, 0, 19, A, B));
    TRY(SOURCE_ORDER, within(20, 1, 20, A, B));
    TRY(SOURCE_ORDER, within(20, 0, -1, A, B));
    TRY(SOURCE_ORDER, within(0, 5, 0, A, B));
    TRY(NEW_ORDER, up_to(20, 3, 22, A, B));
    TRY(SOURCE_ORDER, up_to(20, 3, 21, A, B));
    TRY(EITHER, up_to(20, LONG_MIN + 20, LONG_MAX, A, B));
    TRY(SOURCE_ORDER, up_to(20, LONG_MAX - 20, LONG_MIN, A, B));
    TRY(NEW_ORDER, wrapping(20, 2, 41, A, B));
    TRY(SOURCE_ORDER, wrapping(20, 2, 40, A, B));
    TRY(SOURCE_ORDER, wrapping(20, UINT_MAX - 30, UINT_MAX, A, B));
    TRY(NEW_ORDER, differing(20, 0, 39, A, B));
    TRY(SOURCE_ORDER, differing(20, 0, 38, A, B));
    TRY(SOURCE_ORDER, differing(20, SIZE_MAX - 10, 5, A, B));
    TRY(SOURCE_ORDER, on_data(20, 0, 60, A, B));
}
