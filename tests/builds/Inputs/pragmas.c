#ifndef LANES
#define LANES 4
#endif
#define IN_PAIRS _Pragma("vector always vectorlength(LANES / 2)")

void shift(float *a, int gap, int n) {
#pragma simd vectorlength(LANES)
    for (int i = 0; i < n; i++)
        a[i + gap] = a[i] * 3;
}

// clang-format off
void halve(float *a, int n) { IN_PAIRS for (int i = 0; i < n; i++) a[i] /= 2; }
// clang-format on

void echo(float *a, int gap, int n) {
#pragma omp simd safelen(LANES)
    for (int i = 0; i < n; i++)
        a[i + gap] += a[i];
}

void gather(float *a, const float *b, const int *from, int n) {
#pragma ivdep
#pragma loop_count(LANES * 100)
#pragma vector always
    for (int i = 0; i < n; i++)
        a[i] = b[from[i]];
}
