// Containers, lambdas and exceptions. An access in a system header is told at the user's call.
// RUN: %weftcxx -O2 -fopenmp-simd -fweft-check-directives -Wno-weft %s -o %t && %t
// RUN: not %t breaks 2>&1 | FileCheck %s
#include <algorithm>
#include <complex>
#include <vector>

struct Signal {
    std::vector<double> x = std::vector<double>(100);

    void smooth() {
#pragma GCC ivdep
        for (size_t i = 1; i < x.size(); i++)
            x[i] += x[i - 1];
    }
};

int main(int count, char **) {
    std::vector<std::complex<float>> z(100);
    std::vector<int> a(101);
    auto square = [](const std::complex<float> &each) { return each * each; };
#pragma omp simd
    for (int i = 0; i < 100; i++) {
        std::vector<int> work(4, i);
        z[i] = square(z[i]) + static_cast<float>(std::max(work[i % 4], 7));
    }
    Signal().smooth();

    for (int again = 0; again < 2; again++) {
        try {
#pragma ivdep
            for (int i = 0;; i++)
                a.at(i * count) += 1;
        } catch (...) {
            a[0] = 0;
        }
    }

#pragma omp simd
    for (int i = 0; i < 100; i++)
        // CHECK: library.cpp:[[@LINE+2]]: note: iteration 0 writes
        // CHECK-NEXT: library.cpp:[[@LINE+1]]: note: iteration 1 reads
        std::swap(a[i], a[i + count - 1]);
}
