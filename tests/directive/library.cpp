// Directives on loops that use the standard library, with exceptions elsewhere in the function.
// REQUIRES: avx2
// RUN: %python %S/Inputs/check_loops.py %weftcxx %s %t -O2 -march=x86-64-v3 -std=c++20
#include "Inputs/harness.h"

#include <array>
#include <complex>
#include <span>
#include <stdexcept>
#include <vector>

template <typename Real> static int escape_time(std::complex<Real> point, int limit) {
    int steps = 0;
    for (std::complex<Real> z; std::norm(z) < 4 && steps < limit; steps++)
        z = z * z + point;
    return steps;
}

template <typename Real> static void escape(int n) {
    std::vector<std::complex<Real>> points;
    for (int i = 0; i < n; i++)
        points.emplace_back(x[i] / 16, y[i] / 16);
#pragma omp simd
    for (size_t i = 0; i < points.size(); i++) // expect: vectorized
        a[i] = escape_time(points[i], 40);
}

template <typename Step> static void settle(std::span<float> values, Step step) {
#pragma omp simd
    for (float &value : values) // expect: vectorized
        while (value > 1)
            value = step(value);
}

KERNEL(spans_and_lambdas) {
    settle({x, size_t(n)}, [by = 2 + c[0]](auto value) { return value / by; });
}

KERNEL(generic_lambda) {
    auto weigh = [n](auto &from, auto lanes) {
        std::decay_t<decltype(from[0])> total = 0;
#pragma omp simd reduction(+ : total) simdlen(decltype(lanes)::value)
        for (int i = 0; i < n; i++) // expect: vectorized
            for (int k = 0; k < c[i]; k++)
                total += from[i + k];
        return total;
    };
    results[0] = weigh(x, std::integral_constant<int, 8>());
    results[1] = weigh(a, std::integral_constant<int, 4>());
}

KERNEL(rows_of_vectors) {
    std::vector<std::vector<float>> rows;
    for (int i = 0; i < n; i++)
        rows.emplace_back(y + i, y + i + c[i]);
#pragma omp simd
    for (int i = 0; i < n; i++) { // expect: vectorized
        std::array<float, 2> sums{};
        for (float value : rows[i])
            sums[value > 7] += value;
        x[i] = sums[0] - sums[1];
    }
}

KERNEL(iterators) {
    std::vector<int> values(a, a + n);
#pragma ivdep
#pragma vector always
    for (auto at = values.begin(); at != values.end(); ++at) // expect: vectorized
        while (*at % 2 == 0 && *at > 0)
            *at /= 2;
    std::copy(values.begin(), values.end(), b);
}

// Calls before and after the loop throw, and a destructor has to run either way.
struct Note {
    double &count;
    ~Note() { count++; }
};

KERNEL(exceptions_around) {
    try {
        Note note{results[0]};
        std::vector<float> values(x, x + n);
        results[1] = values.at(2);
#pragma omp simd
        for (int i = 0; i < n; i++) // expect: vectorized
            while (values[i] > 1)
                values[i] /= 3;
        results[2] = values.at(6);
        if (n == 16)
            throw std::runtime_error("sixteen");
        std::copy(values.begin(), values.end(), y);
    } catch (const std::exception &) {
#pragma omp simd
        for (int i = 0; i < n; i++) // expect: vectorized
            while (a[i] > 9)
                a[i] /= 3;
    }
}

// With no directive, an exception must leave just what the iterations before it wrote.
KERNEL(exception_within) {
    std::vector<int> table(b, b + 250);
    try {
        for (int i = 0; i < n; i++)
            for (int k = 0; k < c[i]; k++)
                x[i] += float(table.at(a[i] + k));
    } catch (const std::out_of_range &) {
        results[0] = 1;
    }
}

int main() {
    RUN(escape<float>);
    RUN(escape<double>);
    RUN(spans_and_lambdas);
    RUN(generic_lambda);
    RUN(rows_of_vectors);
    RUN(iterators);
    RUN(exceptions_around);
    RUN(exception_within);
}
