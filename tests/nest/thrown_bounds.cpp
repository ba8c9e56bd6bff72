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

int main() {
    for (size_t size = 0; size <= 130; size += 13) {
        Numbers to(120), from(size, 2);
        try {
            add_columns(to, from, 10, 12);
        } catch (const std::out_of_range &) {
            printf("thrown ");
        }
        for (double number : to)
            printf("%g", number);
        puts("");
    }
}
