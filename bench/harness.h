/* Shared by every benchmark's main: fixed-seed inputs, timing and the result file.
 *
 *     PROGRAM SECONDS RESULT_FILE
 *
 * It measures for that long, prints the best CPU seconds per call, and writes one line of text,
 * "TYPE REL ABS OUTLIERS", followed by the raw output array. The runner does the comparing. */
#ifndef HARNESS_H
#define HARNESS_H

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define SAMPLE_SECONDS 0.0003 /* Short calls are batched up to this. */
#define CHAOTIC 0.005         /* The share of elements that a chaotic kernel may miss. */
#define GUARD_BYTES 256
#define POISON 0xFF /* NaN as a float, -1 as an int. */

/* An element matches if it is within `rel` (relative) or `abs` (absolute) of the reference, and a
 * share `outliers` of the elements may fail to. With no tolerance, every bit must match. */
struct result {
    char type; /* 'B' uint8_t, 'i' int32_t, 'f' float, 'd' double */
    const void *data;
    size_t count;
    double rel, abs, outliers;
    void (*reset)(void); /* Restores the input of a kernel that works in place. It is not timed. */
};

static inline void fail(const char *message) {
    fprintf(stderr, "harness: %s\n", message);
    exit(1);
}

static inline uint32_t random_u32(void) {
    static uint64_t state = 20180416;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(state >> 32);
}

static inline double random_in(double lo, double hi) {
    return lo + (hi - lo) * (random_u32() / 4294967296.0);
}

/* Poisoned, so that an element left unwritten or written past the end shows. */
static inline void *allocate(size_t count, size_t size) {
    size_t bytes = (count * size + GUARD_BYTES + 63) / 64 * 64;
    void *block = aligned_alloc(64, bytes);
    if (!block)
        fail("out of memory");
    return memset(block, POISON, bytes);
}

static inline float *random_floats(size_t count, double lo, double hi) {
    float *values = allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)random_in(lo, hi);
    return values;
}

static inline double *random_doubles(size_t count, double lo, double hi) {
    double *values = allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = random_in(lo, hi);
    return values;
}

/* From lo up to, but not including, hi. */
static inline int *random_ints(size_t count, int lo, int hi) {
    int *values = allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (int)floor(random_in(lo, hi));
    return values;
}

static inline uint8_t *random_bytes(size_t count, int limit) {
    uint8_t *values = allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (uint8_t)random_in(0, limit);
    return values;
}

static inline double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline double time_batch(void (*call)(void), void (*reset)(void), int batch) {
    double start = cpu_seconds(), resetting = 0;
    for (int i = 0; i < batch; i++) {
        if (reset) {
            double before = cpu_seconds();
            reset();
            resetting += cpu_seconds() - before;
        }
        call();
    }
    return cpu_seconds() - start - resetting;
}

/* A sample is never short, since the least of many short ones would be the clock's own error. */
static inline double best_seconds(void (*call)(void), void (*reset)(void), double seconds) {
    double best = INFINITY, deadline = cpu_seconds() + seconds;
    int batch = 1;
    do {
        double sample = time_batch(call, reset, batch);
        if (sample < SAMPLE_SECONDS)
            batch *= 2;
        else
            best = fmin(best, sample / batch);
    } while (cpu_seconds() < deadline || isinf(best));
    return best;
}

static inline void write_result(const char *path, struct result r) {
    size_t bytes = r.count * (r.type == 'd' ? 8 : r.type == 'B' ? 1 : 4);
    for (size_t i = 0; i < GUARD_BYTES; i++)
        if (((const unsigned char *)r.data)[bytes + i] != POISON)
            fail("the kernel wrote past the end of its output");
    FILE *file = fopen(path, "wb");
    if (!file)
        fail("cannot open the result file");
    fprintf(file, "%c %g %g %g\n", r.type, r.rel, r.abs, r.outliers);
    if (fwrite(r.data, 1, bytes, file) != bytes || fclose(file) != 0)
        fail("cannot write the result file");
}

/* `call` must give the same output however often it is repeated. */
static inline int run(int argc, char **argv, void (*call)(void), struct result result) {
    if (argc < 3)
        fail("expected the seconds to measure for, and the result file");
    double seconds = best_seconds(call, result.reset, atof(argv[1]));
    write_result(argv[2], result);
    printf("%.9g\n", seconds);
    return 0;
}

#endif
