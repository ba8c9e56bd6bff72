/* A search loop with a break, whose bound may overstate an array that stops at an
   unreadable page, and a gather from the array being written, vouched for by GCC ivdep. */
// REQUIRES: avx2
// RUN: %python %S/../Inputs/check_loops.py %weftcc %s %t -O3 -march=x86-64-v3 -fno-math-errno
#include "../Inputs/self_check.h"

__attribute__((noinline)) int first_negative(int n, const int *v) {
    int i;
    for (i = 0; i < n; i++) // expect: vectorized
        if (v[i] < 0)
            break;
    return i;
}

__attribute__((noinline)) void fill_halo(int n, const int *source, float *field) {
#pragma GCC ivdep
    for (int i = 0; i < n; i++) // expect: vectorized
        field[i] = 0.5f * field[i] + field[source[i]] / (1.0f + field[i] * field[i]);
}

UNOPTIMIZED
static int first_negative_ref(int n, const int *v) {
    UNFUSED
    int i;
    for (i = 0; i < n; i++)
        if (v[i] < 0)
            break;
    return i;
}

UNOPTIMIZED
static void fill_halo_ref(int n, const int *source, float *field) {
    UNFUSED
    for (int i = 0; i < n; i++)
        field[i] = 0.5f * field[i] + field[source[i]] / (1.0f + field[i] * field[i]);
}

UNOPTIMIZED
int main(void) {
    static int source[CAP];
    static float field[2 * CAP], want[2 * CAP];
    int *end = fence(PROT_NONE), found[2], found_want[2];
    for (unsigned t = 0; t < sizeof trips / sizeof *trips; t++) {
        int n = trips[t];
        int *v = end - n;
        for (int i = 0; i < n; i++)
            v[i] = below(1000);
        found[0] = first_negative(n, v);
        found_want[0] = first_negative_ref(n, v);
        CHECK(found, found_want, 1);
        for (int at = n - 1; at >= 0; at -= 1 + (n - at) / 4) {
            v[at] = -1;
            found[0] = first_negative(n, v);
            found_want[0] = first_negative_ref(n, v);
            found[1] = first_negative(n + 1000, v);
            found_want[1] = first_negative_ref(n + 1000, v);
            CHECK(found, found_want, 2);
        }
        for (int i = 0; i < CAP; i++) {
            source[i] = CAP + below(CAP);
            field[i] = want[i] = below(1000) / 7.0f;
            field[CAP + i] = want[CAP + i] = below(1000) / 9.0f;
        }
        fill_halo(n, source, field);
        fill_halo_ref(n, source, want);
        CHECK(field, want, 2 * CAP);
    }
    return bad;
}
