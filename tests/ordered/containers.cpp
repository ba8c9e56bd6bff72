// Appending to containers, the standard algorithms, exceptions and complex products.
// RUN: %check %weftcxx %s %t
#include "Inputs/data.h"

#include <algorithm>
#include <complex>
#include <vector>

struct Event {
    int at;
    float value;
};

struct Detector {
    std::vector<float> samples;
    float limit;
    std::vector<Event> events;

    KERNEL run() {
        // split: queue
        for (size_t i = 0; i < samples.size(); i++)
            if (samples[i] >= limit)
                events.push_back({(int)i, samples[i]});
    }
};

// LLVM keeps the growing of this vector out of line.
KERNEL pair_up(const std::vector<Event> &events, std::vector<std::pair<long, double>> &pairs) {
    // split: queue
    for (const Event &event : events)
        if (event.value >= 113)
            pairs.emplace_back(event.at, event.value);
}

// The last element is no spare room, and may be the limit.
KERNEL raise_and_append(const int *x, int n, const int &limit, std::vector<int> &to) {
    for (int i = 0; i < n; i++) {
        if (x[i] > limit) {
            to.back() += 10;
            to.push_back(i);
        }
    }
}

// The two may be one, which then grows and moves.
KERNEL halve(const std::vector<int> &from, std::vector<int> &to) {
    // split: queue
    for (size_t i = 0; i < from.size(); i++)
        if (from[i] >= 100)
            to.push_back(from[i] - 9);
}

// Memory runs out when the test says so.
static int allocations_left = -1;

__attribute__((noinline)) void *operator new(size_t bytes) {
    if (allocations_left >= 0 && allocations_left-- == 0)
        throw std::bad_alloc();
    return malloc(bytes);
}

__attribute__((noinline)) void operator delete(void *memory) noexcept {
    free(memory);
}

COUNTER places(const int *x, int n, std::vector<int> &found) {
    int i = 0;
    try {
        // split: queue
        for (; i < n; i++)
            if (x[i] >= 100)
                found.push_back(i);
    } catch (const std::bad_alloc &) {
    }
    return i;
}

KERNEL roots(const float *x, int n, float *y) {
    // split: skip
    for (int i = 0; i < n; i++) {
        if (x[i] >= 100)
            throw i;
        y[i] = 1 / (x[i] + 1);
    }
}

using Z = std::complex<float>;

KERNEL multiply(Z *a, const Z *b, int n) {
    for (int i = 0; i < n; i++)
        a[i] *= b[i];
}

// The slow path and the store each make LLVM load the vector's pointers again.
KERNEL mix(std::vector<Z> &a, const std::vector<Z> &b) {
    for (size_t i = 0; i < a.size(); i++)
        a[i] = a[i] * b[i];
}

// Other arrays must follow the order in which the pairs come apart.
KERNEL weigh(std::complex<double> *a, const double *weights, double *__restrict reals, int n) {
    for (int i = 0; i < n; i++) {
        a[i] = a[i] * std::complex<double>(weights[i], 2);
        reals[i] = a[i].real();
    }
}

int main() {
    EACH_CASE(n, share) {
        MAKE(float, x, n, share)
        Detector detector = {{x, x + n}, 100, {}};
        detector.run();
        SHOW("events", detector.events.data(), detector.events.size());
        std::vector<std::pair<long, double>> paired;
        pair_up(detector.events, paired);
        SHOW("paired", paired.data(), paired.size());

        MAKE(int, ints, n, share)
        std::vector<int> from(ints, ints + n), to, found;
        halve(from, to), halve(from, from);
        SHOW("to", to.data(), to.size()), SHOW("itself", from.data(), from.size());
        allocations_left = 7;
        printf("%d\n", places(ints, n, found));
        allocations_left = -1;
        SHOW("found", found.data(), found.size());

        auto is_large = [](int value) { return value >= 100; };
        std::vector<int> raised = {99};
        raised.reserve(n + 1);
        raise_and_append(ints, n, raised[0], raised);
        SHOW("raised", raised.data(), raised.size());

        ROOM(int, large, HITS(ints, n));
        SHOW("copy_if", large, std::copy_if(ints, ints + n, large, is_large) - large);
        SHOW("unique", large, std::unique(large, large + HITS(ints, n)) - large);
        SHOW("remove_if", ints, std::remove_if(ints, ints + n, is_large) - ints);

        ROOM(float, y, n);
        try {
            roots(x, n, y);
        } catch (int at) {
            printf("thrown at %d\n", at);
        }
        SHOW("roots", y, n);

        // The plain formula gives two NaNs for these, and the library two infinities.
        std::vector<Z> a(n), b(n);
        for (int i = 0; i < n; i++) {
            a[i] = x[i] >= 100 ? Z(INFINITY, INFINITY) : Z(x[i], 0.1f);
            b[i] = x[i] >= 100 ? Z(1, 0) : Z(0.3f, x[i]);
        }
        std::vector<Z> c = a;
        mix(c, b);
        SHOW("mix", c.data(), n);
        multiply(a.data(), b.data(), n);
        SHOW("multiply", a.data(), n);
        MAKE(double, pairs, 3 * n, share)
        ROOM(double, reals, n);
        weigh((std::complex<double> *)pairs, pairs + 2 * n, reals, n);
        SHOW("weigh", pairs, 2 * n), SHOW("reals", reals, n);
    }
}
