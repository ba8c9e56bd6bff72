/* Data that suits vector code least.
 *
 *     PROGRAM SECONDS RESULT_FILE CASE SIZE
 *
 * The runner reads the table at the end, which gives each case its sizes. */
#include "../harness.h"
#include "kernels.h"

enum { N = 4096, ROW = 128, RARE = 32, CALLS = 256, TEXT = 4 * N };

static int size;
static float *out, *floats, *values;
static int *ints, *wanted, *counts;
static char *text, *other_text;

/* One iteration in RARE is busy: at regular places if `size` is 1, or else at random ones. */
static void choose_rare(void) {
    for (int i = 0; i < N; i++) {
        wanted[i] = (size == 1 ? (uint32_t)i : random_u32()) % RARE == 0;
        counts[i] = wanted[i] ? 200 : 1;
        values[i] = wanted[i] ? 0.1f : 3;
    }
}

static void choose_rare_starts(void) {
    choose_rare();
    for (int i = 0, start = 0; i <= N; i++) {
        int length = i < N ? counts[i] : 0;
        counts[i] = start;
        start += length;
    }
}

static void choose_rates(void) {
    for (int i = 0; i < N; i++)
        values[i] = (float)random_in(0, 0.99);
}

static void choose_arguments(void) {
    for (int i = 0; i < N; i++)
        values[i] = i % 8 ? (float)random_in(0, 0.1) : 60;
}

static void choose_far_starts(void) {
    for (int i = 0; i < N; i++)
        counts[i] = i % 2 ? N * ROW - 1 : 0;
}

/* Words of `size` letters; the other text differs at each space. */
static void write_words(void) {
    for (int i = 0; i < TEXT; i++) {
        text[i] = i % (size + 1) == size ? ' ' : 'a';
        other_text[i] = 'a';
        ints[i % N] = i % N;
    }
}

static void nothing(void) {}

#define EACH_CALL for (int call = 0; call < CALLS; call++)

static void rare_row_sums(void) {
    row_sums(N, ROW, wanted, floats, out);
}
static void rare_row_counts(void) {
    row_counts(N, ROW, wanted, ints, out);
}
static void rare_columns(void) {
    column_filter(N, ROW, wanted, floats, out);
}
static void rare_escapes(void) {
    escape(N, 300, values, out);
}
static void rare_long_rows(void) {
    sparse_rows(N, counts, ints, floats, out);
}
static void rare_relaxing(void) {
    relax(N, counts, values, out);
}
static void subnormal_decay(void) {
    decay(N, values, out);
}
static void subnormal_series(void) {
    series(N, values, out);
}
static void far_starts(void) {
    tail_sums(N, counts, 16, floats, out);
}
static void words(void) {
    out[0] = (float)count_words(text, TEXT);
}
static void early_key(void) {
    EACH_CALL out[call] = (float)find(ints + call, 1000, call + size - 1);
}
static void early_mismatch(void) {
    EACH_CALL out[call] = (float)mismatch(text, other_text, 1000);
}
static void few_keys(void) {
    EACH_CALL out[call] = (float)find(ints + call, size, -1);
}
static void few_columns(void) {
    EACH_CALL column_sums(size, 8, floats + call, out + 4 * call);
}
static void short_columns(void) {
    column_sums(N, size, floats, out);
}
static void few_rows(void) {
    EACH_CALL matrix_vector(size, 8, floats + call, floats, out + 4 * call);
}
static void short_rows(void) {
    matrix_vector(N, size, floats, values, out);
}
static void tiny_product(void) {
    EACH_CALL product(size, floats + call, floats, out + 16 * call);
}
static void few_functions(void) {
    EACH_CALL soften(size, floats + call, out + 4 * call);
}
static void few_candidates(void) {
    EACH_CALL out[call] = (float)least_at(size, floats + call);
}
static void few_choices(void) {
    EACH_CALL add_some(size, wanted + call, floats, out + 4 * call);
}
static void short_period(void) {
    add_pattern(N, size, floats + N, floats, out);
}
static void short_period_rows(void) {
    for (int row = 0; row < N; row += ROW)
        add_pattern(ROW, size, floats + N, floats + row, out + row);
}
static void short_period_sum(void) {
    out[0] = (float)sum_pattern(N, size, ints);
}
static void short_full_filter(void) {
    EACH_CALL keep_above(size, -1, floats + call, out + call);
}
static void short_empty_filter(void) {
    EACH_CALL keep_above(size, 2, floats + call, out + call);
}
static void short_partition(void) {
    EACH_CALL split_at(size, 2, floats + call, out + call, out + N / 2);
}
static void short_deposit(void) {
    memset(out, 0, ROW * sizeof *out);
    EACH_CALL deposit(size, ROW - 1, floats + call, out);
}
static void short_last_index(void) {
    EACH_CALL out[call] = (float)last_above(size, 0.5f, floats + call);
}
static void short_last_value(void) {
    EACH_CALL out[call] = last_value_above(size, 0.5f, floats + call);
}

#define CASE(name, prepare, ...) {#name, name, prepare}
static const struct {
    const char *name;
    void (*call)(void), (*prepare)(void);
} cases[] = {
    CASE(rare_row_sums, choose_rare, 1, 2),
    CASE(rare_row_counts, choose_rare, 1, 2),
    CASE(rare_columns, choose_rare, 1, 2),
    CASE(rare_escapes, choose_rare, 1, 2),
    CASE(rare_long_rows, choose_rare_starts, 1, 2),
    CASE(rare_relaxing, choose_rare, 1, 2),
    CASE(subnormal_decay, choose_rates, 1),
    CASE(subnormal_series, choose_arguments, 1),
    CASE(far_starts, choose_far_starts, 1),
    CASE(words, write_words, 1, 4, 12),
    CASE(early_key, write_words, 1, 4),
    CASE(early_mismatch, write_words, 1, 4),
    CASE(few_keys, nothing, 1, 2, 4),
    CASE(few_columns, nothing, 1, 2, 4),
    CASE(short_columns, nothing, 1, 4),
    CASE(few_rows, nothing, 1, 2, 4),
    CASE(short_rows, choose_rates, 1, 4),
    CASE(tiny_product, nothing, 1, 2, 4),
    CASE(few_functions, nothing, 1, 2, 4),
    CASE(few_candidates, nothing, 1, 2, 4),
    CASE(few_choices, choose_rare, 1, 2, 4),
    CASE(short_period, nothing, 4, 32, 128),
    CASE(short_period_rows, nothing, 4, 32),
    CASE(short_period_sum, nothing, 4, 32),
    CASE(short_full_filter, nothing, 16, 24, 40, 72),
    CASE(short_empty_filter, nothing, 16, 24, 40, 72),
    CASE(short_partition, nothing, 24, 72),
    CASE(short_deposit, nothing, 16, 24, 40),
    CASE(short_last_index, nothing, 8, 24, 40),
    CASE(short_last_value, nothing, 8, 24, 40),
};

int main(int argc, char **argv) {
    if (argc != 5)
        fail("expected the seconds, the result file, a case and its size");
    size = atoi(argv[4]);
    out = allocate(N, sizeof *out);
    values = allocate(N, sizeof *values);
    floats = random_floats(N * ROW, 0, 1);
    ints = random_ints(N * ROW, 0, N);
    wanted = allocate(N, sizeof *wanted);
    counts = allocate(N + 1, sizeof *counts);
    text = allocate(TEXT, 1);
    other_text = allocate(TEXT, 1);
    memset(out, 0, N * sizeof *out);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        if (strcmp(cases[i].name, argv[3]) != 0)
            continue;
        cases[i].prepare();
        return run(argc, argv, cases[i].call,
                   (struct result){'f', out, N, .rel = 1e-4, .abs = 1e-5, .outliers = CHAOTIC});
    }
    fail("no such case");
}
