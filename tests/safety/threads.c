// One thread reads some fields of each struct while another writes the rest. That is no race, so
// under ThreadSanitizer no load may take in the gaps.
// RUN: %weftcc -O2 -fweft-lanes=8 -fsanitize=thread -Rpass=weft-vectorize %s -o %t 2>&1 \
// RUN:     | FileCheck %s
// RUN: setarch -R %t
#include <pthread.h>

enum { N = 1024 };
struct {
    float x, written, y;
} triples[N];
struct {
    char x, y, written, z;
} bytes[N];
int order[N];
float out[N];

__attribute__((noinline)) static void smooth(int n, int m) {
    // CHECK: threads.c:[[@LINE+1]]:{{.*}} vectorized outer loop
    for (int i = 0; i < n; i++) {
        float sum = triples[i].x + triples[i].y + triples[order[i]].x * triples[order[i]].y;
        sum += (float)(bytes[i].x + bytes[i].y + bytes[i].z);
        for (int k = 0; k < m; k++)
            sum = sum * 0.5f + 1;
        out[i] = sum;
    }
}

static void *read_fields(void *count) {
    smooth(*(volatile int *)count, *(volatile int *)count / 200);
    return NULL;
}

int main(void) {
    pthread_t thread;
    int count = N;
    pthread_create(&thread, NULL, read_fields, &count);
    for (int i = 0; i < N; i++)
        triples[i].written = bytes[i].written = 1;
    return pthread_join(thread, NULL);
}
