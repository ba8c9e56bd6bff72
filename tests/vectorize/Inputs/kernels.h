// Runs each kernel of a file on many lengths and on data that is made to hurt, and prints a digest.
// The arrays that a kernel reads end at an unmapped page.
#pragma once

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

typedef uint8_t u8;
typedef int8_t i8;
typedef uint16_t u16;
typedef int16_t i16;
typedef uint32_t u32;
typedef int32_t i32;
typedef uint64_t u64;
typedef int64_t i64;

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(x, low, high) ((x) < (low) ? (low) : (x) > (high) ? (high) : (x))

// `a` and `b` have n elements. `out` has at least n + 8, and starts as a copy of `a`.
#define KERNEL(name, A, B, Out)                                                                    \
    __attribute__((noinline)) void name(int n, const A *a, const B *b, Out *out);                  \
    static void call_##name(int n, void *a, void *b, void *out) {                                  \
        name(n, (A *)a, (B *)b, (Out *)out);                                                       \
    }                                                                                              \
    __attribute__((constructor)) static void test_##name(void) {                                   \
        test(#name, call_##name, sizeof(A), sizeof(B), sizeof(Out), (A)0.5 != 0);                  \
    }                                                                                              \
    void name(int n, const A *a, const B *b, Out *out)

#ifndef LONGEST
#define LONGEST 1000
#endif
enum { PATTERNS = 9, ROOM = (8 * LONGEST + 65535) / 65536 * 65536 + 65536 };

static u32 draw(u32 limit) {
    static u64 state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (u32)(state >> 33) % limit;
}

// Two NaNs, so that it shows which one is kept.
__attribute__((optnone)) static double real_of(int pattern) {
    static const double odd[] = {0, -0.0, INFINITY, -INFINITY, NAN, -NAN};
    switch (pattern) {
    case 0:
        return (int)draw(20001) - 10000.5;
    case 1:
        return (int)draw(5) - 2;
    case 2:
        return draw(3) ? odd[4 + draw(2)] : (int)draw(9) - 4;
    case 3:
        return draw(40) ? (int)draw(99) - 49 : odd[4 + draw(2)];
    case 4:
        return odd[4 + draw(2)];
    case 5:
        return draw(30) ? odd[4 + draw(2)] : odd[2 + draw(2)];
    case 6:
        return draw(4) ? -1 : odd[draw(2)];
    case 7:
        return draw(4) ? 1 : odd[draw(2)];
    default:
        return odd[draw(6)];
    }
}

__attribute__((optnone)) static u64 integer_of(int pattern, size_t size) {
    u64 sign = (u64)1 << (8 * size - 1), any = (u64)draw(1 << 30) << 34 ^ draw(1 << 30) * 4097ULL;
    u64 all[PATTERNS] = {any,  any % 3,   ~(u64)0,
                         sign, sign - 1,  sign - any % 2,
                         10,   any % 100, any % 50 ? 0 : any >> 8};
    return all[pattern];
}

__attribute__((optnone)) static void fill(char *end, size_t size, int is_real, int pattern) {
    enum { PERIOD = 1021 };
    for (char *at = end - size, *first = end - LONGEST * size; at >= first; at -= size) {
        if (at + PERIOD * size < end) {
            memcpy(at, at + PERIOD * size, size);
        } else if (is_real && size == sizeof(float)) {
            *(float *)at = (float)real_of(pattern);
        } else if (is_real) {
            *(double *)at = real_of(pattern);
        } else {
            u64 integer = integer_of(pattern, size);
            memcpy(at, &integer, size);
        }
    }
}

static char *end_of_array(void) {
    char *start = (char *)mmap(NULL, ROOM + 65536, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED || mprotect(start + ROOM, 65536, PROT_NONE) != 0)
        abort();
    return start + ROOM;
}

__attribute__((optnone)) static void test(const char *name, void call(int, void *, void *, void *),
                                          size_t a_size, size_t b_size, size_t out_size,
                                          int is_real) {
    static const int lengths[] = {1,  2,  5,  8,   15,  16,  17,  24,
                                  33, 47, 64, 101, 130, 257, 999, LONGEST};
    static u64 out[LONGEST + 8];
    static char *a, *b;
    a = a ? a : end_of_array();
    b = b ? b : end_of_array();
    for (int pattern = 0; pattern < PATTERNS; pattern++) {
        u64 digest = 0;
        fill(a, a_size, is_real, pattern);
        fill(b, b_size, is_real, pattern);
        for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
            size_t n = (size_t)lengths[i], seen = n > 1000 ? 8 : n * out_size / 8 + 8;
            memset(out, 0, 8 * seen);
            memcpy(out, a - n * a_size, n * a_size);
            call((int)n, a - n * a_size, b - n * b_size, out);
            for (size_t word = 0; word < seen; word++)
                digest = (digest ^ digest >> 29) * 1099511628211U + out[word];
        }
        printf("%s %d %016llx\n", name, pattern, (unsigned long long)digest);
    }
}

int main(void) {
    return 0;
}
