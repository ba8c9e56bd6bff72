/* Runs one nest of a table:  PROGRAM SECONDS RESULT_FILE NAME N
 *
 * A nest reads a and b, and leaves all that it computes in c. */
#ifndef DRIVER_H
#define DRIVER_H

#include "../harness.h"

enum { MAX_NESTS = 64, BLOCK_BYTES = 4096, TINY_BYTES = 16384 };

typedef enum { DOUBLES, FLOATS, INTS, BYTES, LETTERS, RARE_BITS } Kind;

static int n, area; /* The side of a matrix, and its square. */
static void *a, *b, *c, *scratch;

static Kind result_kind;
static size_t result_bytes;
static void *first_c;

static struct nest {
    const char *name;
    void (*prepare)(void), (*call)(void);
} nests[MAX_NESTS], *chosen;
static int nest_count;

/* A row of a table: the function, its size in the cache and its size beyond, what makes its data,
 * and its arguments. The runner reads the rows too, and links only the file that it needs. */
#define NEST(function, small, large, preparation, ...)                                             \
    extern __typeof__(function) function __attribute__((weak));                                    \
    static void prepare_##function(void) {                                                         \
        preparation;                                                                               \
    }                                                                                              \
    static void call_##function(void) {                                                            \
        function(__VA_ARGS__);                                                                     \
    }                                                                                              \
    __attribute__((constructor)) static void list_##function(void) {                               \
        nests[nest_count++] = (struct nest){#function, prepare_##function, call_##function};       \
    }

static inline size_t element_bytes(Kind kind) {
    return kind == DOUBLES ? 8 : kind == FLOATS || kind == INTS ? 4 : 1;
}

static inline void *values(Kind kind, int count) {
    if (kind == DOUBLES)
        return random_doubles(count, 0.1, 1);
    if (kind == FLOATS)
        return random_floats(count, 0.1, 1);
    if (kind == INTS)
        return random_ints(count, 1, 1000);
    uint8_t *bytes = random_bytes(count, kind == LETTERS ? 4 : 256);
    for (int i = 0; kind == RARE_BITS && i < count; i++)
        bytes[i] = random_u32() % n == 0;
    return bytes;
}

static inline void inputs(Kind kind, int a_count, int b_count) {
    a = values(kind, a_count);
    b = values(kind, b_count);
}

static inline void output(Kind kind, int count) {
    result_kind = kind;
    result_bytes = count * element_bytes(kind);
    c = values(kind, count);
}

static inline void data(Kind kind, int a_count, int b_count, int c_count) {
    inputs(kind, a_count, b_count);
    output(kind, c_count);
}

static inline void squares(Kind kind) {
    data(kind, area, area, area);
}

/* A heavy diagonal keeps a solver stable. */
static inline void weigh_diagonal(double *matrix) {
    for (int i = 0; i < n; i++)
        matrix[i * n + i] += n;
}

/* One of the n by n matrices that c holds, where a nest has several results. */
static inline void *part(int index) {
    return (char *)c + element_bytes(result_kind) * index * area;
}

static inline void *row_pointers(void *matrix, size_t row_bytes, int count) {
    char **rows = allocate(count, sizeof *rows);
    for (int i = 0; i < count; i++)
        rows[i] = (char *)matrix + i * row_bytes;
    return (void *)rows;
}

static void reset(void) {
    memcpy(c, first_c, result_bytes);
}

static void reset_and_call(void) {
    reset();
    chosen->call();
}

/* Reading the clock around each reset would drown a tiny call. */
static double seconds_per_call(double seconds) {
    if (result_bytes > TINY_BYTES)
        return best_seconds(chosen->call, reset, seconds);
    double resetting = best_seconds(reset, NULL, seconds / 2);
    return fmax(best_seconds(reset_and_call, NULL, seconds) - resetting, 1e-9);
}

static void check_result(void) {
    for (size_t i = 0; i < result_bytes / element_bytes(result_kind); i++)
        if ((result_kind == DOUBLES && !isfinite(((double *)c)[i])) ||
            (result_kind == FLOATS && !isfinite(((float *)c)[i])))
            fail("an element is not finite");
    for (size_t i = 0; i < GUARD_BYTES; i++)
        if (((uint8_t *)c)[result_bytes + i] != POISON)
            fail("the nest wrote past the end of its output");
}

/* Results are large, so the runner compares a hash of each block. */
static struct result digest(void) {
    size_t blocks = result_bytes / BLOCK_BYTES + 1;
    uint64_t *hashes = allocate(blocks, sizeof *hashes);
    for (size_t at = 0; at < result_bytes; at += 8) {
        uint64_t word, *hash = &hashes[at / BLOCK_BYTES];
        memcpy(&word, (char *)c + at, sizeof word);
        *hash = (*hash ^ word) * 0x9e3779b97f4a7c15U;
        *hash ^= *hash >> 29;
    }
    return (struct result){'i', hashes, 2 * blocks};
}

static int run_nest(int argc, char **argv) {
    if (argc != 5)
        fail("expected SECONDS RESULT_FILE NAME N");
    for (chosen = nests; strcmp(chosen->name, argv[3]) != 0; chosen++)
        if (chosen == &nests[nest_count - 1])
            fail("no nest has that name");
    n = atoi(argv[4]);
    area = n * n;
    chosen->prepare();
    first_c = memcpy(allocate(result_bytes, 1), c, result_bytes);
    printf("%.9g\n", seconds_per_call(atof(argv[1])));
    if (strcmp(argv[2], "/dev/null") != 0) {
        check_result();
        write_result(argv[2], digest());
    }
    return 0;
}

#endif
