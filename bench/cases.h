/* Shared by the mains that hold many cases, of which a run times one.
 *
 *     PROGRAM SECONDS RESULT_FILE CASE */
#ifndef CASES_H
#define CASES_H

#include "harness.h"

struct timed_case {
    const char *name;
    void (*call)(void);
    struct result (*prepare)(void); /* Fills `in`, and describes the output. */
};

static void *in[5], *out, *original;
static size_t out_bytes;

static inline int random_int(int lo, int hi) {
    return (int)floor(random_in(lo, hi));
}

static inline int chance(double probability) {
    return random_in(0, 1) < probability;
}

static inline struct result output(char type, size_t count, double rel, double abs) {
    out_bytes = count * (type == 'd' ? 8 : type == 'B' ? 1 : 4);
    out = allocate(out_bytes, 1);
    return (struct result){type, out, count, .rel = rel, .abs = abs};
}

static inline struct result exact(char type, size_t count) {
    return output(type, count, 0, 0);
}

static inline void restore(void) {
    memcpy(out, original, out_bytes);
}

/* With no start, the output starts as zeros. */
static inline struct result in_place(struct result result, void *start) {
    original = start ? start : calloc(out_bytes, 1);
    result.reset = restore;
    return result;
}

static inline int run_case(int argc, char **argv, const struct timed_case *cases, size_t count) {
    if (argc != 4)
        fail("expected the seconds, the result file and a case");
    for (size_t i = 0; i < count; i++)
        if (strcmp(cases[i].name, argv[3]) == 0)
            return run(argc, argv, cases[i].call, cases[i].prepare());
    fail("no such case");
    return 1;
}

#endif
