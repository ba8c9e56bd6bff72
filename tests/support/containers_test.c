// RUN: %unit/containers_test
#include "support/map.h"
#include "support/text.h"
#include "support/vec.h"

#include <setjmp.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

static void vec_loops_honour_break_and_continue(void **state) {
    VEC(int) numbers = {0};
    for (int i = 0; i < 100; i++)
        vec_push(*state, &numbers, i);

    int sum = 0;
    vec_each (number, numbers) {
        if (number == 2)
            continue;
        if (number == 5)
            break;
        sum += number;
    }
    assert_int_equal(sum, 0 + 1 + 3 + 4);

    vec_each_reversed (number, numbers) {
        if (number == 97)
            break;
        sum += number;
    }
    assert_int_equal(sum, 8 + 99 + 98);
}

static void map_keeps_its_entries_as_it_grows(void **state) {
    static char keys[1000];
    Map map = {0};
    assert_null(map_get(&map, keys));
    for (int i = 0; i < 1000; i++)
        map_put(*state, &map, &keys[i], &keys[999 - i]);
    map_put(*state, &map, &keys[7], NULL);
    for (int i = 0; i < 1000; i++)
        assert_ptr_equal(map_get(&map, &keys[i]), i == 7 ? NULL : &keys[999 - i]);
}

static void text_grows_past_its_capacity(void **state) {
    Text text = text_new(*state);
    assert_string_equal(text_string(&text), "");
    text_append(&text, "x");
    text_printf(&text, "%200d", 7);
    assert_int_equal(strlen(text_string(&text)), 201);
    assert_int_equal(text_string(&text)[200], '7');
}

static int open_arena(void **state) {
    *state = arena_new();
    return 0;
}

static int close_arena(void **state) {
    arena_free(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vec_loops_honour_break_and_continue),
        cmocka_unit_test(map_keeps_its_entries_as_it_grows),
        cmocka_unit_test(text_grows_past_its_capacity),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
