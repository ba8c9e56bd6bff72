// Rounding to whole numbers in vectors gives the library's very bits, at every kind of argument.
// RUN: clang -O0 %s -lm -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 -fweft-lanes=4 -Rpass=weft %s -lm -o %t 2>&1 | grep -c remark: | FileCheck %s
// RUN: %t | diff - %t.want
// RUN: %if avx2 %{ %weftcc -O2 -mavx2 -fno-math-errno %s -lm -o %t && %t | diff - %t.want %}
// CHECK: {{^1[4-9]$}}
#include "Inputs/fenced.h"

#include <math.h>

enum { COUNT = 1200 };

#define ROUNDER(function, From, To)                                                                \
    KERNEL apply_##function(int n, const From *restrict in, To *restrict out) {                    \
        for (int i = 0; i < n; i++)                                                                \
            out[i] = function(in[i]);                                                              \
    }
#define BOTH(function, FromFloat, FromDouble)                                                      \
    ROUNDER(function##f, float, FromFloat) ROUNDER(function, double, FromDouble)

BOTH(floor, float, double)
BOTH(ceil, float, double)
BOTH(trunc, float, double)
BOTH(round, float, double)
BOTH(rint, float, double)
BOTH(lrint, long, long)
BOTH(lround, long, long)

static float floats[COUNT];
static double doubles[COUNT];

// Both neighbours of each power of two, and of the halves beside it.
static void fill(void) {
    static const double offsets[] = {0, 0.5, -0.5};
    for (int i = 0; i < COUNT; i++) {
        double middle = (i % 2 ? -1 : 1) * (ldexp(1, i / 18 - 2) + offsets[i / 2 % 3]);
        int side = i / 6 % 3;
        doubles[i] = side ? nextafter(middle, side == 1 ? 0 : 2 * middle) : middle;
        floats[i] = side ? nextafterf(middle, side == 1 ? 0 : 2 * middle) : middle;
    }
    static const double odd[] = {0.0, -0.0, 1e-310, -1e-40, INFINITY, -INFINITY, NAN};
    for (int i = 0; i < 7; i++)
        floats[COUNT - 40 + i] = doubles[COUNT - 40 + i] = odd[i];
}

int main(void) {
    fill();
#define TRY(function, in)                                                                          \
    {                                                                                              \
        void *out = fenced(8 * COUNT);                                                             \
        apply_##function(COUNT, in, out);                                                          \
        print_digest(#function, out, 8 * COUNT);                                                   \
    }
#define TRY_BOTH(function) TRY(function##f, floats) TRY(function, doubles)
    TRY_BOTH(floor);
    TRY_BOTH(ceil);
    TRY_BOTH(trunc);
    TRY_BOTH(round);
    TRY_BOTH(rint);
    TRY_BOTH(lrint);
    TRY_BOTH(lround);
}
