// RUN: %unit/annotation_test
#include "precision/numbers/annotation.h"
#include "support/text.h"

#include <math.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static Annotation parsed(Arena *arena, const char *text) {
    Annotation annotation;
    assert_true(is_precision_annotation(text));
    assert_null(annotation_parse(arena, text, &annotation).message);
    return annotation;
}

static void reads_every_item(void **state) {
    Annotation all =
        parsed(*state, " target ('it@'s @@') scalar(final type(unsigned 0x1F 07)\n"
                       "range(-1e+2,+3)error(.5) disabled)bufferid('b') backtracking(2)");
    const Scalar *scalar = &all.pattern->scalar;
    assert_string_equal(all.target, "it's @");
    assert_string_equal(all.buffer, "b");
    assert_int_equal(all.backtracking, 2);
    assert_true(scalar->is_final && scalar->is_disabled && scalar->type.is_unsigned);
    assert_true(scalar->lo == -100 && scalar->hi == 3 && scalar->error == 0.5);
    assert_true(scalar->type.width == 31 && scalar->type.fraction == 7);

    assert_string_equal(parsed(*state, "target('a') scalar() errtarget('b')").target, "b");
    assert_int_equal(parsed(*state, "backtracking scalar()").backtracking, UNLIMITED_BACKTRACKING);
    assert_int_equal(parsed(*state, "backtracking(no) scalar()").backtracking, 0);
    const Pattern *nested = parsed(*state, "struct[void, struct[scalar(range(2, 2))]]").pattern;
    assert_int_equal(nested->members.items[0]->kind, PATTERN_VOID);
    assert_true(nested->members.items[1]->members.items[0]->scalar.lo == 2);

    Annotation early = parsed(*state, "target:x force_no_float range -4 5 1e-3");
    assert_string_equal(early.target, "x");
    assert_true(early.backtracking && early.pattern->scalar.hi == 5);
    assert_false(parsed(*state, "no_float").pattern->scalar.has_range);
}

static void points_at_the_mistake(void **state) {
    /* Each has ^ just before the place. */
    static const char *const mistakes[] = {
        "scalar(range(^2, 1))",
        "scalar(range(0 ^1))",
        "scalar(range(0, 1.5^f))",
        "scalar(^rnage(0, 1))",
        "scalar(final^",
        "scalar() ^scalar()",
        "target('x')^",
        "scalar() target(^'x)",
        "scalar(type(^65 3))",
        "scalar(type(32^, 3))",
        "scalar(error(^-1))",
        "struct[scalar(), ^]",
        "struct[void ^void]",
        "scalar() ^location",
        "scalar(range(^nan, 1))",
        "scalar(range(0, ^1e999))",
    };
    for (unsigned i = 0; i < COUNT_OF(mistakes); i++) {
        int place = (int)strcspn(mistakes[i], "^");
        const char *text =
            arena_format(*state, "%.*s%s", place, mistakes[i], mistakes[i] + place + 1);
        assert_true(is_precision_annotation(text));
        AnnotationError error = annotation_parse(*state, text, &(Annotation){0});
        assert_non_null(error.message);
        assert_int_equal(error.position, place);
    }
}

static void leaves_other_tools_alone(void **state) {
    (void)state;
    static const char *const theirs[] = {
        "", "qt_slot", "target(avx2)", "scalar", "range(0, 1)", "my_scalar(int)", "reflect:struct"};
    for (unsigned i = 0; i < COUNT_OF(theirs); i++)
        assert_false(is_precision_annotation(theirs[i]));
}

static void refuses_deep_nesting(void **state) {
    Text text = text_new(*state);
    for (int i = 0; i < 100000; i++)
        text_append(&text, "struct[");
    assert_non_null(
        strstr(annotation_parse(*state, text_string(&text), &(Annotation){0}).message, "deep"));
}

static void check_pattern(const Pattern *pattern) {
    const Scalar *scalar = &pattern->scalar;
    assert_true(isfinite(scalar->lo) && isfinite(scalar->hi) && scalar->lo <= scalar->hi);
    assert_true(scalar->error >= 0 && scalar->type.width >= 0 && scalar->type.width <= 64);
    vec_each (member, pattern->members)
        check_pattern(member);
}

/* Cuts, splices and corrupts valid annotations. The text is in a block of its exact size, so that
 * the sanitizer sees any read past its end. */
static void survives_mutations(void **state) {
    (void)state;
    static const char *const seeds[] = {
        "target('a@'b') scalar(range(-1.5e3, +2) type(signed 32 0x10) error(1e-8) final disabled)",
        "struct[void, struct[scalar(), scalar(range(0,1))]] bufferid('x') backtracking(true)",
        "target:x force_no_float range -4 5 1e-3",
    };
    unsigned random = 1, accepted = 0;
    for (int round = 0; round < 200000; round++) {
        Arena *arena = arena_new();
        char *text = arena_strdup(arena, seeds[round % COUNT_OF(seeds)]);
        for (int edit = rand_r(&random) % 3; edit >= 0 && *text; edit--) {
            const char *donor = seeds[rand_r(&random) % COUNT_OF(seeds)];
            int at = rand_r(&random) % (int)strlen(text),
                from = rand_r(&random) % (int)strlen(donor);
            const char *rest = text + at + rand_r(&random) % 4 % (int)strlen(text + at);
            text = arena_format(arena, "%.*s%.*s%s", at, text, rand_r(&random) % 12, donor + from,
                                rest);
            if (rand_r(&random) % 4 == 0)
                text[at] = (char)rand_r(&random);
        }
        char *exact = strdup(text);
        Annotation annotation;
        AnnotationError error = annotation_parse(arena, exact, &annotation);
        bool is_ours = is_precision_annotation(exact);
        assert_in_range(error.position, 0, strlen(exact));
        if (!error.message) {
            assert_true(is_ours);
            check_pattern(annotation.pattern);
            accepted++;
        }
        free(exact);
        arena_free(arena);
    }
    assert_in_range(accepted, 1000, 100000);
}

static int make_arena(void **state) {
    *state = arena_new();
    return 0;
}

static int free_arena(void **state) {
    arena_free(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_item),         cmocka_unit_test(points_at_the_mistake),
        cmocka_unit_test(leaves_other_tools_alone), cmocka_unit_test(refuses_deep_nesting),
        cmocka_unit_test(survives_mutations),
    };
    return cmocka_run_group_tests(tests, make_arena, free_arena);
}
