// What belongs to one iteration is neither carried into the next nor shared between lanes.
// RUN: clang++ -O0 %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcxx -O2 -fopenmp-simd -fweft-lanes=4 -Werror=weft-not-vectorized -fverify-intermediate-code %s -o %t
// RUN: %t | diff - %t.want
#include <cstdio>
#include <optional>
#include <utility>

struct Hit {
    int distance, id;
};

static bool test(int a, int b, Hit *hit) {
    if (a % 5 <= b)
        return false;
    *hit = {a - b, b};
    return true;
}

static void passed_on(int n, int m, const int *in, int *out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        Hit hit;
        bool any = false;
        for (int j = 0; j < m; j++)
            any |= test(in[i], in[j], &hit);
        out[i] = any ? hit.distance + hit.id : -1;
    }
}

static void in_clause(int n, int m, const int *in, int *out) {
    Hit hit;
#pragma omp simd private(hit)
    for (int i = 0; i < n; i++) {
        bool any = false;
        for (int j = 0; j < m; j++) {
            if (in[i] % 5 > in[j]) {
                any = true;
                hit.distance = in[j];
                hit.id = j;
            }
        }
        out[i] = any ? hit.distance + hit.id : -1;
    }
}

static void optional(int n, int m, const int *in, int *out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        std::optional<int> best;
        for (int j = 0; j < m; j++)
            if (in[i + j] % 3 == 0 && (!best || in[i + j] < *best))
                best = in[i + j];
        out[i] = best.value_or(-1);
    }
}

// The pointer ends up before the array, which the standard forbids and programs do.
static void downwards(int n, int m, const int *in, int *out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int digits[24], number = 0;
        for (int j = 0; j < 24; j++)
            digits[j] = in[i + j] % 3;
        for (const int *p = digits + in[i] % 16 + m; p >= digits; p -= 2)
            number = number * 3 + *p;
        out[i] = number;
    }
}

static void two_rows(int n, int m, const int *in, int *out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int first[12], second[12], *old = first, *next = second;
        for (int j = 0; j < m + 6; j++)
            old[j] = in[i + j];
        for (int round = 0; round < m; round++) {
            for (int j = 0; j < m + 6; j++)
                next[j] = old[j] + old[j / 2];
            std::swap(old, next);
        }
        out[i] = old[m];
    }
}

// What runs lane by lane takes its operand from an inner loop.
static void extended(int n, int, const int *in, int *out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float value = in[i];
        do
            value = value * 3 + 1;
        while (value < 1000);
        out[i] = value * 1.1L;
    }
}

struct Scale {
    virtual int of(int value) const { return value + 1; }
};
struct Double : Scale {
    int of(int value) const override { return value * 2; }
};

static void virtual_calls(int n, int m, const int *in, int *out) {
    Scale plain;
    Double twice;
    const Scale *scales[] = {&plain, &twice};
#pragma omp simd
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            out[i] = scales[in[i + j] & 1]->of(out[i]);
}

int main() {
    enum { N = 23 };
    static int in[2 * N + 1], out[N];
    for (int i = 0; i <= 2 * N; i++)
        in[i] = i * i % 37;
    using Kernel = void(int, int, const int *, int *);
    for (Kernel *volatile kernel :
         {passed_on, in_clause, optional, downwards, two_rows, extended, virtual_calls}) {
        kernel(N, 3, in, out);
        for (int value : out)
            printf("%d\n", value);
    }
}
