// A refusal names its obstacle as the source spells it, however the file was saved.
// DEFINE: %{report} = %weftcc --target=x86_64-linux-gnu -O2 -mavx2 -c -o %t.o -qopt-report-stdout
// RUN: %{report} -qopt-report=3 %s | FileCheck %s --check-prefixes=CHECK,DETAIL
// RUN: rm -rf %t && mkdir -p "%t/déjà vu" && (printf '\357\273\277'; sed 's/$/\r/' %s) > "%t/déjà vu/a b.c"
// RUN: %{report} "%t/déjà vu/a b.c" | FileCheck %s --implicit-check-not=#15346
// RUN: %{report} -qopt-report=1 %s | not grep 'not vectorized'
// RUN: %{report} -fopenmp-simd %s | not grep 'was ignored'

// CHECK-LABEL: for: prefix
// CHECK: #15344: loop was not vectorized: `sum[i - 1]` reads what `sum[i]` wrote one iteration before
// DETAIL: #15346: proven FLOW dependence from sum[i] ([[#@LINE+4]], 16) to sum[i - 1] ([[#@LINE+4]], 18)
// CHECK-NOT: try:
void prefix(int n, float *sum, float *a) {
    for (int i = 1; i < n; i++)
        sum[i] = sum[i - 1] + a[i];
}

// CHECK-LABEL: for: members
// CHECK: `s->cell[i].x` reads what `s->cell[i + 1].x` wrote one iteration before
struct grid {
    struct {
        double x;
    } cell[1000];
    double other[1000];
};
void members(long n, struct grid *s, double *out) {
    for (long i = 0; i < n; i++) {
        s->cell[i + 1].x = s->cell[i].x * 2;
        out[i] = 1;
    }
}

// CHECK-LABEL: for: indirect
// CHECK: `from[k[k[i]]]` may read what `to[i]` wrote in an earlier iteration
// CHECK: #16027: try: `restrict` on `to`, if no other pointer in the function reaches the same memory (estimated speedup:
void indirect(int n, float *to, float *from, int *k) {
    for (int i = 0; i < n; i++)
        to[i] = from[k[k[i]]] / (to[i] * to[i] + 3);
}

// CHECK-LABEL: for: hash
// CHECK: #16021: loop was not vectorized: `h` needs its own value from the iteration before
unsigned hash(int n, unsigned *a, unsigned *total) {
    unsigned h = 0, plain = 0;
    for (int i = 0; i < n; i++) {
        plain += a[i];
        h = h * 31 + a[i];
    }
    *total = plain;
    return h;
}

// CHECK-LABEL: for: bessel
// CHECK: #15527: loop was not vectorized: the call to `j0f` has no vector form
float j0f(float);
void bessel(int n, float *a) {
    for (int i = 0; i < n; i++)
        a[i] = j0f(a[i]);
}

// CHECK-LABEL: for: forbidden
// CHECK: #15319: loop was not vectorized: a pragma forbids it
void forbidden(int n, int *a) {
#pragma novector
    for (int i = 0; i < n; i++)
        a[i] += i;
}

// CHECK-LABEL: for: ignored
// CHECK: #16026: `#pragma omp simd` was ignored: add -fopenmp-simd
// CHECK-LABEL: for: not_simd
// CHECK-NOT: #16026
float ignored(int n, float *a) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    // A comment may come between.
    for (int i = 0; i < n; i++)
        sum += a[i];
    return sum;
}

void not_simd(int n, float *a) {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        a[i] += 1;
}

// CHECK-LABEL: for: cramped
// CHECK: #15331: {{.*}} on `total`
float cramped(int n, const float *a) {
    // clang-format off
    float total=0;for(int i=0;i<n;i++)total+=a[i];
    // clang-format on
    return total;
}
