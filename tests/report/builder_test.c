// RUN: %unit/builder_test
#include "options/options.h"
#include "report/expressions.h"
#include "report/metadata.h"

#include <llvm-c/Core.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* A holder of the test's own, to show that the operations need only the table. */
typedef struct Node {
    Report *report;
    struct Node *parent, *previous;
} Node;

static Holder holder(Node *node);

static Report *get(Holder h) {
    return ((Node *)h.object)->report;
}

static void set(Holder h, Report *report) {
    ((Node *)h.object)->report = report;
}

static LLVMContextRef shared_context;

static LLVMContextRef context(Holder h) {
    (void)h;
    return shared_context;
}

static Holder parent(Holder h) {
    return holder(((Node *)h.object)->parent);
}

static Holder previous(Holder h) {
    return holder(((Node *)h.object)->previous);
}

static Holder holder(Node *node) {
    static const HolderKind kind = {NULL, get, set, context, NULL, parent, previous};
    return (Holder){node ? &kind : NULL, node, NULL};
}

static void set_level(const char *level) {
    Arena *arena = arena_new();
    assert_null(option_set(arena, option_named("intel-opt-report"), level));
    arena_free(arena);
}

static void remarks_respect_the_level(void **state) {
    (void)state;
    Node node = {0};
    set_level("none");
    assert_null(report_remark(report_of(holder(&node)), VECTORIZED));
    set_level("low");
    Report *report = report_remark(report_of(holder(&node)), UNCOUNTABLE);
    report_origin(report_remark(report_remark(report, SPEEDUP, 2.25001), SPEEDUP, 2.3),
                  FROM_RECURSION);
    assert_int_equal(report_count(report, REPORT_REMARKS), 1);
    assert_int_equal(report_count(report, REPORT_ORIGINS), 1);

    Arena *arena = arena_new();
    StoredRemark stored = report_load(arena, report, REPORT_REMARKS, 0);
    assert_int_equal(stored.number, 15478);
    assert_string_equal(remark_fill(arena, stored.format, stored.arguments),
                        "estimated speedup: 2.3");
    arena_free(arena);
}

static void lost_reports_keep_their_places(void **state) {
    (void)state;
    set_level("low");
    Node outer = {0}, first = {.parent = &outer}, second = {.parent = &outer, .previous = &first};
    Node rebuilt = {.parent = &outer}, remainder = {.parent = &outer};
    Report *kept = report_of(holder(&first)), *lost = report_of(holder(&second));

    report_preserve_lost(holder(&second));
    assert_ptr_equal(report_link(kept, REPORT_NEXT_SIBLING), lost);
    assert_null(report_link(report_copy(kept), REPORT_NEXT_SIBLING));

    report_move(holder(&first), holder(&rebuilt));
    assert_ptr_equal(rebuilt.report, kept);
    assert_null(first.report);

    Report *last = report_of(holder(&remainder));
    report_move_siblings(kept, last);
    assert_null(report_link(kept, REPORT_NEXT_SIBLING));
    report_preserve_lost(holder(&remainder));
    assert_ptr_equal(report_link(outer.report, REPORT_FIRST_CHILD), last);
    assert_ptr_equal(report_link(last, REPORT_NEXT_SIBLING), lost);
}

typedef const char *Cutter(Arena *arena, const char *line, unsigned column);

static void expressions_are_cut_whole(void **state) {
    (void)state;
    static const struct {
        Cutter *cut;
        const char *line, *token, *expected;
    } cases[] = {
        {accessed_expression, "x = p->a.b[i][k[j]] + 1;", "b[", "p->a.b[i][k[j]]"},
        {accessed_expression, "if (c) a[f(i, j)] <<= 2;", "<<=", "a[f(i, j)]"},
        {accessed_expression, "*out++ = *in++;", "= ", "*out++"},
        {accessed_expression, "y = 2 * *in;", "*in", "*in"},
        {accessed_expression, "++n[i];", "++", "n[i]"},
        {accessed_expression, "s = a[i +", "a[", "(none)"},
        {assigned_expression, "x = 0; float t = t * a >= b;", "* a", "t"},
        {assigned_expression, "s.sum -= a[i] * 2;", "* 2", "s.sum"},
        {assigned_expression, "x = 0; use(t * 2);", "* 2", "(none)"},
    };
    Arena *arena = arena_new();
    for (unsigned i = 0; i < COUNT_OF(cases); i++) {
        unsigned column = (unsigned)(strstr(cases[i].line, cases[i].token) - cases[i].line) + 1;
        assert_string_equal(cases[i].cut(arena, cases[i].line, column) ?: "(none)",
                            cases[i].expected);
    }
    arena_free(arena);
}

/* A file may have changed since its locations were made, so any column of any text must be safe. */
static void any_text_is_safe_to_cut(void **state) {
    (void)state;
    static const char alphabet[] = "if ([)]*+-<>=!.:;a1";
    Cutter *const cutters[] = {accessed_expression, assigned_expression, name_at};
    unsigned seed = 1;
    Arena *arena = arena_new();
    for (unsigned round = 0; round < 20000; round++) {
        size_t length = rand_r(&seed) % 12;
        char *line = calloc(length + 1, 1);
        for (size_t i = 0; i < length; i++)
            line[i] = alphabet[rand_r(&seed) % (sizeof alphabet - 1)];
        for (unsigned i = 0; i < COUNT_OF(cutters); i++) {
            const char *piece = cutters[i](arena, line, rand_r(&seed) % 14);
            assert_true(!piece || strstr(line, piece));
        }
        free(line);
    }
    arena_free(arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(remarks_respect_the_level),
                                       cmocka_unit_test(lost_reports_keep_their_places),
                                       cmocka_unit_test(expressions_are_cut_whole),
                                       cmocka_unit_test(any_text_is_safe_to_cut)};
    shared_context = LLVMContextCreate();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    LLVMContextDispose(shared_context);
    return failures;
}
