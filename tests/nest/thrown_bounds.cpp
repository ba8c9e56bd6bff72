// A test that throws is made ahead of its nest too. One that fails finds all before it done.
// RUN: clang++ -O0 %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcxx -O2 -fweft-force-nests=3 -qopt-report=2 -qopt-report-stdout %s -o %t | FileCheck %s
// RUN: %t | diff - %t.want
#include <cstdio>
#include <stdexcept>
#include <vector>

using Numbers = std::vector<double>;

// CHECK-LABEL: for: add_columns
// CHECK: loops were interchanged
__attribute__((noinline)) void add_columns(Numbers &to, const Numbers &from, long rows,
                                           long width) {
    for (long j = 0; j < width; j++)
        for (long i = 0; i < rows; i++)
            to[i * width + j] += 1.5 * from.at(i * width + j);
}

// CHECK-LABEL: for: with_narrow_counters
// CHECK: the tests of the subscripts are made once
__attribute__((noinline)) void with_narrow_counters(Numbers &to, const Numbers &from, size_t rows,
                                                    size_t width) {
    for (unsigned j = 0; j < width; j++)
        for (unsigned i = 0; i < rows; i++)
            to[i * width + j] -= from.at(i * width + j);
}

// With a limit that it never reaches, only the test ends this loop.
// CHECK-LABEL: for: past_the_wrap
// CHECK: the tests of the subscripts are made once
__attribute__((noinline)) void past_the_wrap(Numbers &to, const Numbers &from, size_t rounds,
                                             size_t limit) {
    for (size_t round = 0; round < rounds; round++) {
        size_t k = 0;
        for (unsigned char i = 0; i < limit; i++, k += 2)
            to[round] += from.at(k);
    }
}

int main() {
    for (size_t limit = 250; limit <= 260; limit += 5) {
        Numbers to(3);
        try {
            past_the_wrap(to, Numbers(1200, 1), 3, limit);
        } catch (const std::out_of_range &) {
            printf("thrown ");
        }
        printf("%g %g\n", to[0], to[2]);
    }
    for (size_t size = 0; size <= 130; size += 13) {
        Numbers to(120), from(size, 2);
        try {
            if (size % 2)
                with_narrow_counters(to, from, 9, 13);
            add_columns(to, from, 10, 12);
        } catch (const std::out_of_range &) {
            printf("thrown ");
        }
        for (double number : to)
            printf("%g", number);
        puts("");
    }
}
