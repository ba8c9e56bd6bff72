// Allocated memory takes the type of what is stored in it, so accesses of different types can meet.
// RUN: %compare | FileCheck %s
#include "../vectorize/Inputs/fenced.h"

#define CONVERT(name, From, To, outer)                                                             \
    KERNEL name(int n, int m, const From *from, To *to) {                                          \
        outer {                                                                                    \
            float x = (float)from[i], sum = 0;                                                     \
            for (int k = 0; k < m; k++)                                                            \
                sum = sum * 0.5f + x;                                                              \
            to[i] = (To)sum;                                                                       \
        }                                                                                          \
    }
// CHECK-DAG: vectorized same_size
CONVERT(same_size, int, float, for (int i = 0; i < n; i++))
// CHECK-DAG: vectorized narrowing
CONVERT(narrowing, int, short, for (int i = 0; i < n; i++))
// CHECK-DAG: vectorized widening
CONVERT(widening, int, double, for (int i = n - 1; i >= 0; i--))

// Each store overwrites what the iteration before has loaded, or stored.
// CHECK-DAG: vectorized store_then_load
KERNEL store_then_load(int n, int m, float *to, const int *from, int *restrict kept) {
    for (int i = 0; i < n; i++) {
        float sum = (float)i;
        for (int k = 0; k < m; k++)
            sum = sum * 0.5f + 1;
        to[i] = sum;
        kept[i] = from[i];
    }
}

// CHECK-DAG: vectorized two_stores
KERNEL two_stores(int n, int m, float *to, int *counts) {
    for (int i = 0; i < n; i++) {
        float sum = (float)i;
        for (int k = 0; k < m; k++)
            sum = sum * 0.5f + 1;
        to[i] = sum;
        counts[i] = i;
    }
}

// CHECK-DAG: vectorized two_sizes
KERNEL two_sizes(int n, unsigned m, size_t *wide, int *narrow) {
    for (int i = 0; i < n; i++) {
        for (unsigned k = 0; k < m; k++) {
            wide[k * n + i] = i;
            narrow[k * n + i] = (int)k;
        }
    }
}

static void *counted(int n) {
    int *values = calloc(n + 1, sizeof(double));
    for (int i = 0; i <= n; i++)
        values[i] = 2 * i;
    return values;
}

int main(void) {
    for (int n = 1; n < 100; n++) {
        int kept[100];
        void *a = counted(n), *b = counted(n), *c = counted(n), *d = counted(n), *e = counted(n);
        same_size(n, 2, a, a);
        print_digest("same_size", a, 4 * n);
        narrowing(n, 2, b, b);
        print_digest("narrowing", b, 2 * n);
        widening(n, 2, c, c);
        print_digest("widening", c, 8 * n);
        store_then_load(n, 2, d, (int *)d + 1, kept);
        print_digest("store_then_load", kept, 4 * n);
        two_stores(n, 2, e, (int *)e + 1);
        print_digest("two_stores", e, 4 * n);
        two_sizes(n / 2, 2, a, a);
        print_digest("two_sizes", a, 8 * n);
    }
}
