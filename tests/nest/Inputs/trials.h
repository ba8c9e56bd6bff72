/* Runs nests on fresh data and prints a hash of all of it, to be compared with the -O0 build's. A
 * build with -DREORDERED also fails unless a new nest ran just where the trial says that one must. */
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NEST __attribute__((noinline))
#ifndef POOL
#define POOL 2048
#endif

enum { SOURCE_ORDER, NEW_ORDER, EITHER };

/* Weft counts here. */
volatile int64_t weft_nests_run;

static double A[POOL], B[POOL], C[POOL];
static float F[POOL], G[POOL];
static int I[POOL], J[POOL], K[POOL];
static double result;

#pragma clang optimize off
static void fill(void) {
    uint32_t state = 1;
    for (int i = 0; i < POOL; i++) {
        state = state * 1664525 + 1013904223;
        A[i] = 1 + (state >> 8) / 16777216.0;
        B[i] = 0.5 + (state >> 12 & 0xfff) / 8191.0;
        C[i] = (state >> 5 & 0xffff) / 65521.0;
        F[i] = (float)B[i];
        G[i] = (float)C[i];
        I[i] = (int)(state >> 24);
        J[i] = (int)(state >> 16 & 63);
        K[i] = (int)(state >> 20 & 15) - 7;
    }
    result = 0;
    weft_nests_run = 0;
    errno = 0;
}

static uint64_t hash_of(uint64_t hash, const void *data, size_t size) {
    for (const char *at = (const char *)data; size > 0; at += 4, size -= 4) {
        uint32_t word;
        memcpy(&word, at, 4);
        hash = (hash ^ word) * 0x100000001b3;
    }
    return hash;
}

static void conclude(const char *call, int order) {
    int error = errno;
    uint64_t hash = hash_of(hash_of(hash_of(0, A, sizeof A), B, sizeof B), C, sizeof C);
    hash = hash_of(hash_of(hash, F, sizeof F), G, sizeof G);
    hash = hash_of(hash_of(hash_of(hash, I, sizeof I), J, sizeof J), K, sizeof K);
    printf("%s: %016llx %a %d\n", call, (unsigned long long)hash, result, error);
#ifdef REORDERED
    if (order != EITHER && (weft_nests_run > 0) != (order == NEW_ORDER))
        printf("the wrong order ran\n");
#endif
    (void)order;
}
#pragma clang optimize on

#define TRIAL(order, ...) (fill(), (void)(__VA_ARGS__), conclude(#__VA_ARGS__, order))
