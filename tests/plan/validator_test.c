// RUN: %unit/validator_test
#include "plan/builder.h"
#include "plan/clone.h"
#include "plan/flow.h"
#include "plan/print.h"
#include "plan/validate.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

/* entry -> header <-> latch, and header -> exit; the header counts. */
typedef struct {
    Plan plan;
    Block *header, *latch;
    Inst *counter, *next;
} Loop;

static int build_loop(void **state) {
    Arena *arena = arena_new();
    Loop *loop = *state = NEW(arena, Loop);
    Plan *plan = &loop->plan;
    *plan = (Plan){.arena = arena, .context = LLVMContextCreate()};
    plan->entry = block_new(plan, NULL);
    plan->exit = block_new(plan, NULL);
    loop->header = block_new(plan, NULL);
    loop->latch = block_new(plan, NULL);

    LLVMTypeRef type = int_type(plan, 32);
    Builder b = builder_at_end(plan, loop->header);
    loop->counter = build_phi(plan, loop->header, type);
    loop->next = build_binary_int(&b, OP_ADD, loop->counter, 1);
    vec_push(arena, &loop->counter->operands, plan_int(plan, type, 0));
    vec_push(arena, &loop->counter->operands, loop->next);
    block_jump(plan, plan->entry, loop->header);
    block_branch(plan, loop->header,
                 build_icmp(&b, LLVMIntSLT, loop->next, plan_int(plan, type, 9)), loop->latch,
                 plan->exit);
    block_jump(plan, loop->latch, loop->header);
    return !plan_analyze_flow(plan);
}

static int free_loop(void **state) {
    Loop *loop = *state;
    LLVMContextDispose(loop->plan.context);
    arena_free(loop->plan.arena);
    return 0;
}

static void assert_flaw(const Loop *loop, const char *words) {
    const char *flaw = plan_find_flaw(&loop->plan);
    assert_non_null(flaw);
    assert_non_null(strstr(flaw, words));
}

static void a_loop_becomes_a_region(void **state) {
    Loop *loop = *state;
    assert_null(plan_find_flaw(&loop->plan));
    assert_int_equal(loop->plan.regions.count, 1);
    const Region *region = loop->plan.regions.items[0];
    assert_ptr_equal(region->latch, loop->latch);
    assert_ptr_equal(region->exits.items[0], loop->plan.exit);
    assert_false(dominates(loop->latch, loop->plan.exit));

    Text text = text_new(loop->plan.arena);
    plan_print(&loop->plan, &text);
    assert_non_null(
        strstr(text_string(&text), "loop {\n  b2: from b0, b3\n    %0: i32 = phi 0 from b0"));
}

static void a_use_must_be_dominated(void **state) {
    Loop *loop = *state;
    Builder in_latch = builder_at_end(&loop->plan, loop->latch);
    Builder in_exit = builder_at_end(&loop->plan, loop->plan.exit);
    build_binary_int(&in_exit, OP_MUL, build_binary_int(&in_latch, OP_MUL, loop->next, 3), 5);
    assert_flaw(loop, "an operand is not defined there");
}

static void a_phi_needs_all_its_operands(void **state) {
    Loop *loop = *state;
    loop->counter->operands.count--;
    assert_flaw(loop, "an operand for each predecessor");
}

static void types_must_match(void **state) {
    Loop *loop = *state;
    loop->next->operands.items[1] = plan_int(&loop->plan, int_type(&loop->plan, 64), 1);
    assert_flaw(loop, "the types do not match");
}

static void a_linear_plan_has_no_varying_branch(void **state) {
    Loop *loop = *state;
    loop->plan.form = FORM_LINEAR;
    loop->plan.fresh |= PLAN_SHAPES;
    loop->header->condition->shape.kind = SHAPE_VARYING;
    assert_flaw(loop, "its condition varies");
}

static void a_second_way_into_a_loop_is_refused(void **state) {
    Loop *loop = *state;
    Plan *plan = &loop->plan;
    plan->entry->condition = plan_bool(plan, true);
    plan->entry->successors[1] = loop->latch;
    vec_push(plan->arena, &loop->latch->predecessors, plan->entry);
    assert_false(plan_analyze_flow(plan));
    assert_int_equal(plan->refusal.kind, REFUSED_CONTROL_FLOW);
}

static void a_clone_is_alike_and_apart(void **state) {
    Loop *loop = *state;
    Plan *plan = &loop->plan, *clone = plan_clone(plan);
    Text before = text_new(plan->arena), cloned = text_new(plan->arena),
         after = text_new(plan->arena);
    plan_print(plan, &before);
    plan_print(clone, &cloned);
    assert_string_equal(text_string(&cloned), text_string(&before));
    assert_null(plan_find_flaw(clone));

    const Region *region = clone->regions.items[0];
    Inst *counter = region->header->first;
    counter->operands.items[0] = plan_int(clone, counter->type, 5);
    split_edge(clone, region->latch, region->header);
    assert_true(plan_analyze_flow(clone));
    plan_print(plan, &after);
    assert_string_equal(text_string(&after), text_string(&before));
    assert_null(plan_find_flaw(plan));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_loop_becomes_a_region, build_loop, free_loop),
        cmocka_unit_test_setup_teardown(a_use_must_be_dominated, build_loop, free_loop),
        cmocka_unit_test_setup_teardown(a_phi_needs_all_its_operands, build_loop, free_loop),
        cmocka_unit_test_setup_teardown(a_clone_is_alike_and_apart, build_loop, free_loop),
        cmocka_unit_test_setup_teardown(types_must_match, build_loop, free_loop),
        cmocka_unit_test_setup_teardown(a_linear_plan_has_no_varying_branch, build_loop, free_loop),
        cmocka_unit_test_setup_teardown(a_second_way_into_a_loop_is_refused, build_loop, free_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
