// Directives on C++: iterators, members, objects with constructors, and references.
// RUN: %python %S/Inputs/check_loops.py %weftcxx %s %t -O2
// RUN: %if avx2 %{ %python %S/Inputs/check_loops.py %weftcxx %s %t -O3 -march=x86-64-v3 %}
#include "Inputs/harness.h"

#include <algorithm>

struct Span {
    float *first, *last;
    float *begin() const { return first; }
    float *end() const { return last; }
};

KERNEL(range_for) {
#pragma omp simd
    for (float &value : Span{x, x + n}) // expect: vectorized
        while (value > 1)
            value = std::min(value / 2, 7.0f);
}

template <int Delay> struct Comb {
    int total = 0, work[8];
    void run(int n) {
#pragma omp simd safelen(Delay) reduction(+ : total) private(work)
        for (int i = 0; i < n; i++) { // expect: vectorized
            for (int k = 0; k < 8; k++)
                work[k] = a[i] + k * k;
            total += a[i + Delay + (b[i] > 99)] = work[c[i]];
        }
    }
};

KERNEL(members) {
    Comb<6> comb;
    comb.run(n);
    results[0] = comb.total;
}

struct Buffer {
    int *items = new int[8];
    ~Buffer() { delete[] items; }
};

KERNEL(private_object_with_a_heap) {
    Buffer buffer;
#pragma omp simd private(buffer)
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < 8; k++)
            buffer.items[k] = a[i] + k * k;
        b[i] = buffer.items[c[i]];
    }
}

#pragma omp declare simd linear(ref(to)) linear(uval(at) : 2) linear(val(place)) notinbranch
__attribute__((noinline)) void by_reference(int &to, const int &at, const int &place,
                                            const float &value) {
    to = at + 3 * place + (int)value;
}

KERNEL(references) {
#pragma omp simd
    for (int i = 0; i < n; i++) // expect: vectorized
        by_reference(a[i], 2 * i, i, x[i]);
}

struct Gain {
    float level;
#pragma omp declare simd uniform(this)
    float apply(float value) const;
};

__attribute__((noinline)) float Gain::apply(float value) const {
    return value * level;
}

KERNEL(methods) {
    Gain gain = {(float)n};
    auto apply = [&](int i) { y[i] = gain.apply(x[i]); };
#pragma omp simd
    for (int i = 0; i < n; i++) // expect: vectorized
        apply(i);
}

int main(void) {
    RUN(range_for);
    RUN(members);
    RUN(private_object_with_a_heap);
    RUN(references);
    RUN(methods);
}
