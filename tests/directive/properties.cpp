// Directives become loop properties wherever the loop is written, and the markers go.
// RUN: %weftcxx -std=c++20 -O1 -fopenmp-simd -S -emit-llvm -Xclang -disable-llvm-passes %s -o %t.ll
// RUN: %opt -passes=weft-record-directives -S %t.ll | %python %S/Inputs/show_loops.py | FileCheck %s
// RUN: %weftcxx -std=c++20 -O1 -fopenmp -S -emit-llvm -Xclang -disable-llvm-passes %s -o %t.ll
// RUN: %opt -passes=weft-record-directives -S %t.ll | %python %S/Inputs/show_loops.py | FileCheck %s
// RUN: %weftcxx -std=c++20 -E -fopenmp-simd %s | FileCheck %s --check-prefix=KEPT
// KEPT: #pragma omp simd safelen(N)
// KEPT: #pragma ivdep
float *p;
int *k;
void use(float *);

template <int N> void in_template(int n) {
    // CHECK-DAG: [[@LINE+2]]:1 omp simd: safelen=6 simdlen=2{{$}}
    // CHECK-DAG: [[@LINE+1]]:1 omp simd: safelen=12 simdlen=2{{$}}
#pragma omp simd safelen(N) simdlen(2)
    for (int i = 0; i < n; i++)
        p[i] = p[k[i]];
}
template void in_template<6>(int);
template void in_template<12>(int);

constexpr int in_constexpr(int n) {
    int sum = 0;
    // CHECK-DAG: [[@LINE+1]]:9 ivdep: ivdep{{$}}
#pragma ivdep
    while (n > 0)
        sum += n--;
    return sum;
}
static_assert(in_constexpr(4) == 10);

#define EACH(i, n) _Pragma("omp simd safelen(4)") for (int i = 0; i < (n); i++)

namespace space {
struct Holder {
    void in_method(int n) {
        // CHECK-DAG: [[@LINE+1]]:9 omp simd: safelen=4{{$}}
        EACH(i, n) p[i] = 0;
    }
};
} // namespace space

void places(int n, float (&row)[100]) {
    space::Holder().in_method(in_constexpr(n));
    [](auto count) {
    // CHECK-DAG: [[@LINE+1]]:1 omp parallel for simd: safelen=unbounded{{$}}
#pragma omp parallel for simd
        for (int i = 0; i < count; i++)
            p[i] = 1;
    }(n);
    // CHECK-DAG: [[@LINE+2]]:5 clang loop: reorder safelen=unbounded{{$}}
#pragma clang loop vectorize(assume_safety)
    for (float &value : row)
        value = 2;
    // CHECK-DAG: [[@LINE+2]]:5 clang loop: always{{$}}
#pragma clang loop vectorize(enable)
    do
        p[n] = 3;
    while (--n);
    // CHECK-DAG: [[@LINE+1]]:13 GCC ivdep: ivdep{{$}}
#pragma GCC ivdep
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        p[i] = 4;
}

void clauses(int n, float *bins) {
    float sum = 0, counts[8] = {}, scratch[8];
    // CHECK-DAG: [[@LINE+1]]:1 omp simd: reorder safelen=unbounded reduction_operators=1{{$}}
#pragma omp simd reduction(+ : sum) private(scratch)
    for (int i = 0; i < n; i++) {
        use(scratch);
        sum += scratch[k[i]];
    }
    // CHECK-DAG: [[@LINE+1]]:1 omp simd: reorder safelen=unbounded reduction_operators=1 serial_accesses=2{{$}}
#pragma omp simd reduction(+ : counts)
    for (int i = 0; i < n; i++)
        counts[k[i]] += p[i];
    // CHECK-DAG: [[@LINE+1]]:1 omp simd: reorder safelen=unbounded reduction_operators=1 serial_accesses=5{{$}}
#pragma omp simd reduction(+ : bins[0 : n])
    for (int i = 0; i < n; i++) {
        float *bin = bins + k[i];
        *bin += p[i];
    }
    // CHECK-DAG: [[@LINE+1]]:1 omp simd: safelen=unbounded serial_accesses={{[0-9]+$}}
#pragma omp simd
    for (int i = 0; i < n; i++) {
#pragma omp ordered simd
        p[k[i]]++;
    }
    // CHECK-DAG: [[@LINE+1]]:1 omp simd: safelen=unbounded nontemporal=1{{$}}
#pragma omp simd nontemporal(bins) if (simd : n > 9)
    for (int i = 0; i < n; i++)
        bins[i] = p[i] = 5;
}

#define WIDTH (1 << 2)
void pragmas(int n) {
    // CHECK-DAG: [[@LINE+2]]:9 vector: ivdep always insist simdlen=4 typical_trips=20{{$}}
#pragma ivdep
#pragma vector always assert aligned vectorlength(WIDTH)
#pragma loop_count min(2), max(2 * 50), avg = 20
    for (int i = 0; i < n; i++)
        p[i] = 6;
    // CHECK-DAG: [[@LINE+1]]:9 simd: reorder safelen=8 typical_trips=5{{$}}
#pragma simd vectorlength(4, 8) reduction(+ : n)
#pragma loop_count(3, 7)
    for (int i = 0;; i++) {
        if (i == 9)
            break;
        n += i;
    }
    // CHECK-DAG: [[@LINE+1]]:9 novector:{{$}}
#pragma novector
    for (int i = 0; i < n; i++) {
        // A statement that never repeats must not hand its pragma to the loop around it.
#pragma simd
        do
            p[i] = 7;
        while (0);
    }
}
// CHECK: 16 loops, no markers
