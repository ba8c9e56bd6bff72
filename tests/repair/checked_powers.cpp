// A square sets errno through std::pow, with an exponent that unrolling makes constant, and for a
// helper that reads it.
// RUN: clang++ -O0 %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcxx -O2 %s -o %t && %t | diff - %t.want
#include <cerrno>
#include <cmath>
#include <cstdio>
#define N __attribute__((noinline))
volatile double sink;
static bool failed() {
    return errno == ERANGE;
}
N int whole(double x) {
    errno = 0;
    sink = std::pow(x, 2);
    return errno;
}
N int single(float x) {
    errno = 0;
    sink = std::pow(x, 2.0f);
    return errno;
}
N int helper(double x) {
    errno = 0;
    sink = pow(x, 2.0);
    return failed();
}
N int unrolled(double x) {
    errno = 0;
    for (int k = 1; k <= 2; k++)
        sink = pow(x, (double)k);
    return errno;
}
int main() {
    volatile double x = 1e200;
    printf("%d %d %d %d\n", whole(x), single(x / 1e170), helper(x), unrolled(x));
}
