// lastprivate(conditional:) gives the latest iteration's value, or leaves the variable alone.
// RUN: clang++ -O0 %s -o %t.plain && %t.plain > %t.expected
// RUN: %weftcxx -O0 -fopenmp-simd %s -o %t && %t | diff %t.expected -
// RUN: %weftcxx -O2 -fopenmp-simd %s -o %t && %t | diff %t.expected -
// RUN: %weftcxx -O0 -fopenmp -fsanitize=undefined %s -o %t && %t | diff %t.expected -
// RUN: %weftcxx -O2 -g -fopenmp %s -o %t && %t | diff %t.expected -
#include "Inputs/harness.h"

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define SEARCH(name, before, ...)                                                                  \
    KERNEL(name) {                                                                                 \
        for (int round = 0; round < 3; round++) {                                                  \
            int where = -7;                                                                        \
            float value = -9;                                                                      \
            before PRAGMA(omp __VA_ARGS__ lastprivate(conditional : where,                         \
                                                      value)) for (int i = 0; i < n; i++) {        \
                if (a[i] > 100 + 70 * round)                                                       \
                    where = i;                                                                     \
                if (c[i] == round)                                                                 \
                    value = x[i];                                                                  \
            }                                                                                      \
            results[2 * round] = where;                                                            \
            results[2 * round + 1] = value;                                                        \
        }                                                                                          \
    }
#define TEAM PRAGMA(omp parallel num_threads(3))

SEARCH(plain, , simd)
SEARCH(versioned, , simd if (simd : n > 8))
SEARCH(blocks, , parallel for simd num_threads(3))
SEARCH(chunks, , parallel for simd num_threads(3) schedule(static, 5))
SEARCH(dynamic, TEAM, for simd schedule(dynamic, 4))

static int global;
static _Complex double point;
KERNEL(globals) {
    global = -1;
    point = 2;
#pragma omp simd lastprivate(conditional : global, point)
    for (int i = 0; i < n; i++)
        if (c[i] == 3) {
            global = i;
            __real__ point = x[i];
            __imag__ point = y[i];
        }
    results[0] = global;
    results[1] = __real__ point + 100 * __imag__ point;
#pragma omp parallel for simd collapse(2) lastprivate(conditional : global) num_threads(2)
    for (int i = n; i > 0; i--)
        for (long j = 0; j < 3; j++)
            if (c[3 * i + j] == 5)
                global = 3 * i + j;
    results[2] = global;
}

template <typename T> struct Finder {
    T found = 5;
    void find(int n, T &other) {
#pragma omp parallel for simd lastprivate(conditional : found, other) num_threads(2)
        for (int i = 0; i < n; i++)
            if (c[i] == 1)
                other = found = (T)b[i];
    }
};

KERNEL(members) {
    Finder<short> finder;
    short other = 6, captured = 7;
    finder.find(n, other);
    [&] {
#pragma omp simd lastprivate(conditional : captured)
        for (int i = 0; i < n; i++)
            if (c[i] == 2)
                captured = (short)i;
    }();
    results[0] = finder.found;
    results[1] = other;
    results[2] = captured;
}

int main() {
    RUN(plain);
    RUN(versioned);
    RUN(blocks);
    RUN(chunks);
    RUN(dynamic);
    RUN(globals);
    RUN(members);
}
