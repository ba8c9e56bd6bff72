// With OpenMP off, the report notices a simd directive however it is spelled, and changes no code.
// RUN: %weftcxx -O2 -c %s -o %t.o -qopt-report-stdout | FileCheck %s --implicit-check-not=#16026
// RUN: %weftcxx -O2 -c %s -o %t.plain.o && cmp %t.o %t.plain.o
// RUN: %weftcxx -O2 -E %s -o %t.ii && %weftcxx -O2 -c %t.ii -o %t.o -qopt-report-stdout | FileCheck %s
#define PRAGMA(words) _Pragma(#words)
#define SIMD(...) PRAGMA(omp simd __VA_ARGS__)
#define EACH(i, n) SIMD() for (int i = 0; i < (n); i++)

// CHECK-LABEL: for: in_macro
// CHECK: #16026
float in_macro(int n, const float *a) {
    float sum = 0;
    SIMD(reduction(+ : sum))
    for (int i = 0; i < n; i++)
        sum += a[i];
    return sum;
}

// CHECK-LABEL: for: with_its_loop
// CHECK: #16026
void with_its_loop(int n, float *a) {
#pragma clang loop unroll(disable)
    EACH(i, n) a[i + 1] += a[i];
}

// CHECK-LABEL: for: among_others
// CHECK: #16026
void among_others(int n, float *a) {
    // clang-format off
#pragma omp parallel \
    for simd
#pragma novector
#pragma nounroll
    for (int i = 0; i < n; i++)
        a[i + 1] += a[i];
    // clang-format on
}

// CHECK-LABEL: for: not_simd
#pragma omp declare simd
void not_simd(int n, float *a) {
#if 0
#pragma omp simd
#endif
#pragma omp parallel for // simd
    for (int i = 0; i < n; i++)
        a[i + 1] += a[i];
}

constexpr int triangle(int n) {
    int sum = 0;
    EACH(i, n) sum += i;
    return sum;
}
static_assert(triangle(4) == 6);
