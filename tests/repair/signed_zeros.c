// A choice between a number and zero keeps the sign that the source gives it, on AArch64 too.
// REQUIRES: aarch64
// RUN: %python %root/tests/directive/Inputs/check_loops.py %weftcc %s %t -O2 \
// RUN:     --target=aarch64-linux-gnu -static -fuse-ld=lld
#include <math.h>
#include <stdio.h>

enum { N = 40 };
static float in[N], out[N];

#define TRY(choice)                                                                                \
    for (int i = 0; i < N; i++) {                                                                  \
        float x = in[i];                                                                           \
        out[i] = (choice);                                                                         \
    }                                                                                              \
    show(#choice)
#define TRY_ORDER(order, zero)                                                                     \
    TRY(x order zero ? x : zero);                                                                  \
    TRY(x order zero ? zero : x)
#define TRY_ALL(zero)                                                                              \
    TRY_ORDER(<, zero);                                                                            \
    TRY_ORDER(<=, zero);                                                                           \
    TRY_ORDER(>, zero);                                                                            \
    TRY_ORDER(>=, zero)

__attribute__((noinline)) static void show(const char *choice) {
    printf("%s: %g %g %g %g\n", choice, out[0], out[1], out[2], out[3]);
}

__attribute__((noinline)) double negative_part(double x) {
    return x < 0 ? x : 0;
}

int main(void) {
    static volatile float odd[] = {0, -0.0f, NAN, -1};
    for (int i = 0; i < N; i++)
        in[i] = odd[i % 4];
    TRY_ALL(0.0f);
    TRY_ALL(-0.0f);
    printf("%g\n", negative_part(odd[1]));
}
