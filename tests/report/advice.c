// Advice is given only if a plan made with it wins, and each loop of a nest says why it won or lost.
// DEFINE: %{compile} = %weftcc --target=x86_64-linux-gnu -O2 -mavx2 -fopenmp-simd -c %s -o %t.o
// RUN: %{compile} -qopt-report=2 -qopt-report-stdout | FileCheck %s
//
// The advice works, and asking for it changes no code.
// RUN: %{compile} -DRESTRICT=restrict -Rpass=weft 2>&1 | FileCheck %s --check-prefix=TAKEN
// RUN: %{compile} -g -qopt-report=2 -qopt-report-file=%t.txt && mv %t.o %t.reported.o
// RUN: %{compile} -g && cmp %t.o %t.reported.o
#ifndef RESTRICT
#define RESTRICT
#endif

float sinf(float);

// CHECK-LABEL: for: hops
// CHECK: #15344: loop was not vectorized:
// CHECK-NEXT: #16027: try: `restrict` on `out`, if no other pointer in the function reaches the same memory (estimated speedup: {{[0-9.]+}})
void hops(int n, int m, const int *next, float *RESTRICT out, const float *gain) {
    // TAKEN: :[[@LINE+1]]:5: remark: vectorized outer loop
    for (int i = 0; i < n; i++) {
        float level = gain[next[next[i]]];
        for (int j = 0; j < m; j++)
            level = level * level + 0.25f;
        out[i * m] = level;
    }
}

// Two iterations may well choose the same element, so no promise is suggested.
// CHECK-LABEL: for: scatter
// CHECK-NOT: try:
void scatter(int n, int m, const int *where, float *out) {
    for (int i = 0; i < n; i++) {
        float level = out[where[i]];
        for (int j = 0; j < m; j++)
            level = level * level + 0.25f;
        out[where[i]] = level;
    }
}

// CHECK-LABEL: for: waves
// CHECK: #15335: loop was not vectorized:
// CHECK-NEXT: #16027: try: `#pragma omp simd`, if math functions may round differently
void waves(int n, int m, float *x) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            x[i] = sinf(x[i]);
}

// A directive on the outermost loop would work, but do worse than the middle one does unaided.
// CHECK-LABEL: for: product
// CHECK: #15344: loop was not vectorized:
// CHECK-NOT: try:
// CHECK: <Run-time check of each row>
// CHECK: #16030: chosen for the lanes: an estimated {{[0-9.]+}} times scalar speed, against 1.0 with the loops inside
// CHECK: #16031: not chosen for the lanes: its floating-point sum has to be added up in order
void product(int n, double **a, double **b, double **c) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i][k] * b[k][j];
            c[i][j] = sum;
        }
}

// Nor is one where another obstacle comes first, and hides that one.
// CHECK-LABEL: for: assign
// CHECK-NOT: try: `
float assign(int n, int k, const float *v, const float *level, int *owner, int *tally) {
    float moved = 0;
    for (int i = 0; i < n; i++) {
        int best = 0;
        float least = 1e30F;
        for (int j = 0; j < k; j++) {
            float gap = __builtin_fabsf(v[i] - level[j]);
            best = gap < least ? j : best;
            least = gap < least ? gap : least;
        }
        if (owner[i] != best)
            moved += 1;
        owner[i] = best;
        tally[best]++;
    }
    return moved;
}

// All that a directive would override is named, with the clause that it needs.
// CHECK-LABEL: for: rescale
// CHECK: #16027: try: `#pragma omp simd reduction(+ : total)`, if `to[i]` is never another iteration's `from[i]` (-fweft-check-directives tests that), and `total` may round differently
float rescale(int n, const float *from, float *to) {
    float total = 0;
    for (int i = 0; i < n; i++) {
        to[i] = from[i] * 3;
        if (to[i] > 0)
            total += to[i];
    }
    return total;
}

struct Mesh {
    float *out, *in;
    int *place;
};

// CHECK-LABEL: for: permute
// CHECK: #16027: try: `#pragma ivdep`, if `m.out[m.place[i]]` is never another iteration's `m.in[m.place[m.place[i]]]`, and no two iterations write the same `m.out[m.place[i]]` (-fweft-check
void permute(int n, int steps, struct Mesh m) {
    for (int i = 0; i < n; i++) {
        float level = m.in[m.place[m.place[i]]];
        for (int j = 0; j < steps; j++)
            level = level * level + 0.25F;
        m.out[m.place[i]] = level;
    }
}

// Weft would find a way around this dependence, but a promise that there is none would be false.
// CHECK-LABEL: for: upwind
// CHECK-NOT: try:
void upwind(int n, float *restrict flux, float *restrict edge) {
    for (int i = 0; i < n; i++) {
        flux[i] = edge[i] * 3;
        edge[i + 1] = edge[i + 2] / 2;
    }
}

// Within a macro, parameters have no names to put `restrict` on.
// CHECK-LABEL: for: expanded
// CHECK-NOT: try:
#define BODY                                                                                       \
    for (int i = 0; i < n; i++)                                                                    \
    to[i] = from[k[i]] / (to[i] * to[i] + 3)
void expanded(int n, float *to, float *from, int *k) {
    BODY;
}

// OpenMP would reject this loop.
// CHECK-LABEL: for: countdown
// CHECK: #16027: try: -fassociative-math -fno-signed-zeros, if
float countdown(long n, const float *a) {
    float sum = 0;
    while (n-- > 0)
        sum += *a++;
    return sum;
}

// The addition has lost its line, and the choice has that of the condition.
// CHECK-LABEL: for: changes
// CHECK: loop was not vectorized: {{.*}}`moved`
float changes(int n, const int *a) {
    float moved = 0;
    for (int i = 0; i < n; i++)
        if (a[i] != i)
            moved += 1;
    return moved;
}

// CHECK-LABEL: for: reloaded
// CHECK-NOT: try:
void reloaded(const int *n, int *a) {
    for (int i = 0; i < *n; i++)
        a[i] += i;
}

// With a local bound, the loop would still have its dependence.
// CHECK-LABEL: for: twice_blocked
// CHECK-NOT: try:
void twice_blocked(const int *n, int *a, const int *from) {
    for (int i = 0; i < *n; i++)
        a[i] = a[from[i]] + 1;
}

// CHECK-LABEL: for: total_in_memory
// CHECK: #16020: try: a local variable for `totals[k]`, with what changes stored after the loop
void total_in_memory(int n, int k, int *totals) {
    for (int i = 0; i < n; i++)
        totals[k] += totals[i + 100] >> 1;
}

// The bound is not what blocks this loop, and a call may do anything.
// CHECK-LABEL: for: guarded
// CHECK-NOT: try:
_Noreturn void give_up(void);
float next(void);
void guarded(const int *n, int *a, float *b) {
    for (int i = 0; i < *n; i++) {
        if (a[i] < 0)
            give_up();
        a[i] += i;
    }
    for (int i = 0; i < 1000; i++)
        b[i] = sinf(b[i]) + next();
}

// CHECK-LABEL: for: makers
// CHECK: #16050: vectorized by LLVM
// CHECK: #16050: vectorized by Weft
// CHECK-NEXT: #16051: calls that stay scalar: `next`{{$}}
void makers(float *a) {
    for (int i = 0; i < 1024; i++)
        a[i] += 1;
#pragma omp simd
    for (int i = 0; i < 1024; i++)
        a[i] = next() / sinf(a[i] * a[i] + 1);
}
