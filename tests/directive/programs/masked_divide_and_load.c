/* Operations that trap if a switched-off lane runs them: a guarded division (zero and
   INT_MIN / -1), a remainder in a loop that ends at zero, and a guarded load from an
   array that stops at an unreadable page. */
// REQUIRES: avx2
// RUN: %python %S/../Inputs/check_loops.py %weftcc %s %t -O3 -march=x86-64-v3 -fno-math-errno
#include "../Inputs/self_check.h"
#include <limits.h>

__attribute__((noinline)) void divide(int n, const int *a, const int *b, int *out) {
#pragma omp simd
    for (int i = 0; i < n; i++) // expect: vectorized
        if (b[i] != 0 && (a[i] != INT_MIN || b[i] != -1))
            out[i] = a[i] / b[i];
}

__attribute__((noinline)) void common_factor(int n, const int *a, const int *b, int *out) {
#pragma omp simd
    for (int i = 0; i < n; i++) { // expect: vectorized
        int p = a[i] & 0xffff, q = b[i] & 0xff;
        while (q != 0) {
            int r = p % q;
            p = q;
            q = r;
        }
        out[i] = p;
    }
}

__attribute__((noinline)) void overlay(int n, const int *present, const int *extra, int *out) {
#pragma omp simd
    for (int i = 0; i < n; i++) // expect: vectorized
        out[i] = present[i] ? extra[i] : -i;
}

UNOPTIMIZED
static void divide_ref(int n, const int *a, const int *b, int *out) {
    UNFUSED
    for (int i = 0; i < n; i++)
        if (b[i] != 0 && (a[i] != INT_MIN || b[i] != -1))
            out[i] = a[i] / b[i];
}

UNOPTIMIZED
static void common_factor_ref(int n, const int *a, const int *b, int *out) {
    UNFUSED
    for (int i = 0; i < n; i++) {
        int p = a[i] & 0xffff, q = b[i] & 0xff;
        while (q != 0) {
            int r = p % q;
            p = q;
            q = r;
        }
        out[i] = p;
    }
}

UNOPTIMIZED
static void overlay_ref(int n, const int *present, const int *extra, int *out) {
    UNFUSED
    for (int i = 0; i < n; i++)
        out[i] = present[i] ? extra[i] : -i;
}

UNOPTIMIZED
int main(void) {
    static int a[CAP], b[CAP], present[CAP], out[CAP], want[CAP];
    int *end = fence(PROT_NONE);
    for (unsigned t = 0; t < sizeof trips / sizeof *trips; t++) {
        int n = trips[t];
        for (int i = 0; i < CAP; i++) {
            a[i] = below(4) ? INT_MAX - (int)below(1000000) : INT_MIN;
            b[i] = (int)below(9) - 4;
            out[i] = want[i] = 12345;
        }
        divide(n, a, b, out);
        divide_ref(n, a, b, want);
        CHECK(out, want, CAP);
        common_factor(n, a, b, out);
        common_factor_ref(n, a, b, want);
        CHECK(out, want, CAP);
        for (int have = n; have >= 0 && have > n - 20; have--) {
            int *extra = end - have;
            for (int i = 0; i < n; i++)
                present[i] = i < have && below(4) != 0;
            for (int i = 0; i < have; i++)
                extra[i] = below(1000);
            overlay(n, present, extra, out);
            overlay_ref(n, present, extra, want);
            CHECK(out, want, CAP);
        }
    }
    return bad;
}
