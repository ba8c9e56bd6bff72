// Guessed weights must not talk a vectorizer out of a loop.
// REQUIRES: onnxruntime, avx2
// RUN: %weftcc -O2 -march=x86-64-v3 -fprofile-ml-use -Rpass=vectorize -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s

// CHECK: .c:[[#@LINE+2]]:{{.*}} vectorized
void by_index(float *a, const float *b, int n) {
    for (int i = 0; i < n; i++)
        a[i] += b[i];
}

// CHECK: .c:[[#@LINE+2]]:{{.*}} vectorized
void by_pointer(char *a, const char *end) {
    while (a != end)
        *a++ ^= 5;
}

// CHECK: .c:[[#@LINE+2]]:{{.*}} vectorized
void downwards(short *a, const short *b, unsigned long n) {
    while (n--)
        *a++ = (short)(*b++ * 3);
}

typedef struct {
    float *items;
    int count;
} List;

// CHECK: .c:[[#@LINE+2]]:{{.*}} vectorized
void with_rare_store(List *list) {
    for (int i = 0; i < list->count; i++)
        if (list->items[i] < 0)
            list->items[i] = 0;
}

// CHECK: .c:[[#@LINE+2]]:{{.*}} vectorized
void through_fields(List *list, float *out) {
    for (int i = 0; 2 * i + 1 < list->count; i++)
        out[i] = list->items[2 * i] + list->items[2 * i + 1];
}
