// An index that is computed from a value which idle lanes hold at zero needs its mask.
// RUN: %weftcc -O2 -fweft-lanes=8 %s -lm -o %t && %t
enum { N = 64 };
#define BODY                                                                                       \
    for (int i = 0; i < n; i++) {                                                                  \
        float z = x0[i], start = z;                                                                \
        do {                                                                                       \
            float sum = 0, x = start;                                                              \
            for (int k = 0; k < m; k++) {                                                          \
                sum = sum * 0.5f + z * tab[(int)(100.f / x)];                                      \
                x *= r;                                                                            \
            }                                                                                      \
            z += 1 + sum * 0.001f;                                                                 \
        } while (z < 40);                                                                          \
        o[i] = z;                                                                                  \
    }
#define ARGS                                                                                       \
    float *restrict o, const float *restrict x0, const float *restrict tab, float r, int n, int m
#pragma STDC FP_CONTRACT OFF
__attribute__((noinline)) void f(ARGS) {
    BODY
}
__attribute__((noinline, optnone)) void ref(ARGS) {
    BODY
}
float o[N], want[N], x0[N], tab[128];
int main(int argc, char **argv) {
    for (int i = 0; i < N; i++)
        x0[i] = 1 + i % 37;
    for (int i = 0; i < 128; i++)
        tab[i] = i * .01f;
    f(o, x0, tab, 1.25f, N - 1 + argc, 9 + argc);
    ref(want, x0, tab, 1.25f, N - 1 + argc, 9 + argc);
    return __builtin_memcmp(o, want, sizeof o) != 0;
}
