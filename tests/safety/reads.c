// Vector code reads nothing that Valgrind or memory tagging can object to. Each array is a block of
// its own from malloc, which ends with the last element that the source reads.
// RUN: %compare | FileCheck %s
// DEFINE: %{build} = %release_bin/weftcc -O2 -gdwarf-4 %s -o %t
// DEFINE: %{memcheck} = valgrind -q --error-exitcode=9 %t > /dev/null
// RUN: %{build} -fweft-lanes=8 && %{memcheck}
// RUN: %if avx2 %{ %{build} -mavx2 -fweft-lanes=32 && %{memcheck} %}
// RUN: %if aarch64 %{ %{build} -fweft-lanes=16 --target=aarch64-linux-gnu -static -fuse-ld=lld %}
// RUN: %if aarch64 %{ env GLIBC_TUNABLES=glibc.mem.tagging=3 qemu-aarch64 -cpu max %t > /dev/null %}
#include "../vectorize/Inputs/fenced.h"

#include <stdint.h>
#include <string.h>

#define SEARCH __attribute__((noinline)) long

// CHECK-DAG: vectorized word
SEARCH word(const char *text, long most) {
    long i = 0;
    while (i < most && text[i] && text[i] != ' ')
        i++;
    return i;
}

// CHECK-DAG: vectorized last_negative
SEARCH last_negative(const float *end, long most) {
    for (long i = 1; i <= most; i++)
        if (end[-i] < 0)
            return i;
    return 0;
}

// CHECK-DAG: vectorized mismatch
SEARCH mismatch(const short *a, const int *b, long most) {
    long i = 0;
    while (i < most && a[i] == b[i])
        i++;
    return i;
}

#define FILTER(name, Type)                                                                         \
    KERNEL name(int n, int m, const Type *restrict a, float *restrict out) {                       \
        for (int i = 0; i < n; i++) {                                                              \
            float sum = 0;                                                                         \
            for (int k = 0; k < m; k++)                                                            \
                if (i + k < n)                                                                     \
                    sum += (float)a[i + k] * (float)k;                                             \
            out[i] = sum;                                                                          \
        }                                                                                          \
    }
// CHECK-DAG: vectorized filter_floats
FILTER(filter_floats, float)
// CHECK-DAG: vectorized filter_bytes
FILTER(filter_bytes, char)

// Only the first `kept` iterations have a weight, or a pair.
// CHECK-DAG: vectorized weigh_some
KERNEL weigh_some(int n, int kept, const short *restrict weight, const int *restrict pairs,
                  float *restrict out) {
    for (int i = 0; i < n; i++) {
        float sum = 1;
        for (int k = 0; k < n; k++)
            if (i < kept && (k + i) % 3)
                sum = sum / 2 + (float)weight[i];
        out[i] = i < kept / 2 ? sum + (float)(pairs[2 * i] - pairs[2 * i + 1]) : sum;
    }
}

// CHECK-DAG: vectorized hash_strings
KERNEL hash_strings(int n, char *const *restrict strings, float *restrict out) {
    for (int i = 0; i < n; i++) {
        unsigned hash = 0;
        for (const char *c = strings[i]; *c; c++)
            hash = hash * 31 + (unsigned char)*c;
        out[i] = (float)(hash >> 12);
    }
}

struct job {
    int count, *keys, *values;
};

// With no rounds there are no keys, and nothing may depend on where they would be.
// CHECK-DAG: vectorized mix
KERNEL mix(const struct job *job, long rounds) {
    for (int i = 0; i < job->count; i++) {
        int value = job->values[i];
        for (unsigned k = 0; k < rounds && job->keys[k & 3]; k++)
            value = value / 2 + job->keys[k & 3];
        job->values[i] = value;
    }
}

#define FILLED(Type, name, count, value)                                                           \
    Type *name = malloc((count) * sizeof(Type));                                                   \
    for (int i = 0; i < (count); i++)                                                              \
    name[i] = (Type)(value)

int main(void) {
    for (int n = 1; n < 130; n += 1 + n / 50) {
        FILLED(char, text, n, i + 1 < n ? 'a' : 0);
        FILLED(float, floats, n, i ? i : -1);
        FILLED(short, shorts, n, i);
        FILLED(int, ints, n, i + (i + 1 == n));
        for (int skipped = 0; skipped < 3 && skipped < n; skipped++)
            printf("%ld %ld %ld %ld %ld\n", word(text + skipped, 1000), word(text, n - 1),
                   last_negative(floats + n - skipped, 1000), last_negative(floats + n, n - 1),
                   mismatch(shorts + skipped, ints + skipped, 1000));

        float out[200];
        filter_floats(n, 9, floats, out);
        print_digest("filter_floats", out, 4 * n);
        filter_bytes(n, 9, text, out);
        print_digest("filter_bytes", out, 4 * n);
        weigh_some(n + 40, n, shorts, ints, out);
        print_digest("weigh_some", out, 4 * (n + 40));

        mix(&(struct job){n, NULL, ints}, -1);

        char *strings[130];
        for (int i = 0; i < n; i++)
            strings[i] = strdup(&"a string of some length"[i * 7 % 23]);
        hash_strings(n, strings, out);
        print_digest("hash_strings", out, 4 * n);
    }
}
