// What random nests never hold. Each loop may be vectorized or refused, but must stay right.
// RUN: clang -w -O0 -ffp-contract=off %s -lm -o %t.reference && %t.reference > %t.expected
// RUN: %weftcc -w -O2 -ffp-contract=off -fopenmp-simd -fweft-lanes=4 %s -lm -o %t
// RUN: %t | diff - %t.expected
#include <assert.h>
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 77 };
typedef int four __attribute__((vector_size(16)));
struct __attribute__((packed)) packed {
    char tag;
    int value;
};
struct bits {
    unsigned low : 3, high : 9;
    int sign : 5;
};
struct link {
    const struct link *next;
    int value;
};
struct wide {
    long part[5];
};

static int in[N + 16];
static struct packed packs[N];
static struct bits fields[N];
static struct link links[N];
static const char *words[] = {"", "warp", "and", "weft!"};
static _Thread_local int local = 3;
static volatile int port = 5;

static int twice(int x) {
    return 2 * x;
}

static int negated(int x) {
    return -x;
}

static int depth(int x) {
    return x < 2 ? 0 : 1 + depth(x / 2) + depth(x / 3);
}

__attribute__((noinline)) static int add_all(int count, ...) {
    va_list list;
    va_start(list, count);
    int sum = 0;
    while (count--)
        sum += va_arg(list, int);
    va_end(list);
    return sum;
}

__attribute__((noinline)) static struct wide spread(int x) {
    return (struct wide){{x, x + 1, x + 2, x + 3, x + 4}};
}

__attribute__((noinline)) static long spoil(struct wide copy, int k) {
    copy.part[k] *= 3;
    return copy.part[1];
}

static void show(const char *name, void (*loop)(int, long *)) {
    unsigned long hash = 0;
    for (int n = 0; n <= N; n += 11) {
        long out[N] = {0};
        loop(n, out);
        for (int i = 0; i < N; i++)
            hash = hash * 31 + out[i];
    }
    printf("%s %lx\n", name, hash);
}

static struct {
    const char *name;
    void (*loop)(int, long *);
} cases[64];
static int case_count;

/* The body reads x and sets r. */
#define CASE(title, ...)                                                                           \
    static void title(int n, long *out) {                                                          \
        _Pragma("omp simd") for (int i = 0; i < n; i++) {                                          \
            int x = in[i];                                                                         \
            long r = 0;                                                                            \
            __VA_ARGS__;                                                                           \
            out[i] = r;                                                                            \
        }                                                                                          \
    }                                                                                              \
    __attribute__((constructor)) static void add_##title(void) {                                   \
        cases[case_count].loop = title;                                                            \
        cases[case_count++].name = #title;                                                         \
    }

// clang-format off
CASE(long_double, long double y = x; while (y > 3) y /= 1.7L; r = y * 1000)
CASE(int128, __int128 y = x; for (int j = 0; j < (x & 7); j++) y = y * 1000003 + j; r = y >> 40)
CASE(odd_width, unsigned _BitInt(21) y = x; for (int j = 0; j < (x & 7); j++) y = y * y + 1; r = y)
CASE(vectors, four v = {x, 1, 2, i}; for (int j = 0; j < (x & 3); j++) v += v * v >> 3 & 255; r = v[x & 3])
CASE(unaligned, r = packs[i].value + packs[x % N].value)
CASE(bit_fields, struct bits b = fields[i]; if (x & 2) b.high += b.low; r = b.high * b.sign)
CASE(volatile_read, if (x & 1) r = port + x)
CASE(thread_local_read, for (int j = 0; j < local; j++) r += x * local)
CASE(variable_length, int t[1 + (x & 7)]; for (int j = 0; j <= (x & 7); j++) t[j] = j * x; r = t[x & 5])
CASE(large_array, int t[9000]; for (int j = 0; j < 9000; j += 9) t[j] = j ^ x; r = t[x * 9])
CASE(two_arrays, short s[4] = {1, 2, 3, x}, t[4] = {x, 6, 7, 8}; short *p = x & 4 ? s : t; p[x & 3]++; r = s[i & 3] * 99 + t[i & 3])
CASE(punned, union { float f[2]; uint8_t b[8]; } u = {{x, i}}; u.b[x & 1] ^= 1; r = u.b[x & 7] + u.b[2])
CASE(copied_bytes, char t[16] = {0}; memcpy(t, words[x & 3], strlen(words[x & 3])); r = t[i & 3])
CASE(shifted_bytes, int t[6]; memcpy(t, in + i, sizeof t); memmove(t + 1, t, 4 * sizeof *t); r = t[x % 6])
CASE(strings, for (const char *p = words[x & 3]; *p; p++) r = r * 7 + *p)
CASE(chased, for (const struct link *p = &links[i]; p; p = p->next) r += p->value)
CASE(indirect_call, int (*f)(int) = x & 1 ? twice : x & 2 ? negated : depth; r = f(x))
CASE(variadic_call, r = add_all(x & 3, x, i, 7))
CASE(struct_call, struct wide w = spread(x); r = spoil(w, x % 5) + w.part[i % 5])
CASE(heap, int *p = malloc(8 + x); p[x & 1] = x; p[!(x & 1)] = i; r = p[0] - p[1]; free(p))
CASE(overflow, int y; r = __builtin_mul_overflow(x, 40000000, &y) ? -1 : y)
CASE(two_results, int e; r = frexpf(x, &e) * 64 + e; r += lroundf(x * 0.3f) + (long)fmodf(x, 2.5f))
CASE(asserted, for (int j = 0; j < (x & 3); j++) { assert(in[i + j] >= 0); r += in[i + j]; })
CASE(assumed, if (x > 50) { if (x - 50 <= 0) __builtin_unreachable(); __builtin_assume(x > 9); r = 999 / (x - 50); })
CASE(assembly, int y = x; __asm__("" : "+r"(y)); r = y + 1)
CASE(prefetched, __builtin_prefetch(&in[x]); r = in[x % N])
CASE(irreducible, int j = 0; if (x & 1) goto middle; for (; j < (x & 7); j++) { r += in[j]; middle: r *= 3; })
CASE(computed_goto, void *to = x & 1 ? &&odd : &&even; goto *to; odd: r = in[x % N]; even: r += 5)
CASE(nested_simd, _Pragma("omp simd reduction(+ : r)") for (int j = 0; j < (x & 15); j++) r += in[i + j])
CASE(jump_table, switch (x % 9) { case 0: r = 4; break; case 1: r = 9; break; case 2: r = 1; break; case 4: r = 77; break; case 7: r = 3; })
CASE(pointer_math, const int *p = (const int *)((uintptr_t)(in + x % N) | 0); r = p - in + (p > in + i) + *p)
// clang-format on

int main(void) {
    for (int i = 0; i < N + 16; i++)
        in[i] = (i + 3) * 37 % 101;
    for (int i = 0; i < N; i++) {
        packs[i].value = in[i] * 1000;
        fields[i] = (struct bits){in[i], in[i] * 5, in[i + 1]};
        links[i] = (struct link){i % 5 ? &links[i / 2] : NULL, in[i]};
    }
    for (int k = 0; k < case_count; k++)
        show(cases[k].name, cases[k].loop);
    return 0;
}
