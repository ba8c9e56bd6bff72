#include "predict/conditions.h"

#include "bridge/ir.h"

#include <ctype.h>
#include <math.h>

bool is_choice(LLVMValueRef terminator) {
    if (LLVMGetInstructionOpcode(terminator) == LLVMSwitch)
        return LLVMGetNumSuccessors(terminator) > 1;
    return LLVMGetInstructionOpcode(terminator) == LLVMBr && LLVMIsConditional(terminator);
}

static unsigned constant_shape(LLVMValueRef value) {
    int64_t number;
    if (!integer_of(value, &number) || (number > -CONSTANT_LIMIT && number < 3))
        return 0;
    if (number < 0 || number > INT32_MAX / 2)
        return 5;
    if (number < 127 && isalnum((int)number))
        return 3;
    if ((number & (number - 1)) == 0)
        return 1;
    if ((number & (number + 1)) == 0)
        return 2;
    return number < 127 && (number > ' ' || isspace((int)number)) ? 4 : 0;
}

static Relation negated(Relation relation) {
    static const Relation opposite[] = {
        RELATION_NONE,    RELATION_UNEQUAL, RELATION_GREATER_OR_EQUAL,
        RELATION_GREATER, RELATION_LESS,    RELATION_LESS_OR_EQUAL,
        RELATION_EQUAL};
    return opposite[relation];
}

static Relation swapped(Relation relation) {
    bool is_order = relation >= RELATION_LESS && relation <= RELATION_GREATER;
    return is_order ? RELATION_LESS + RELATION_GREATER - relation : relation;
}

Test test_negated(Test test) {
    test.relation = negated(test.relation);
    test.joined_relation = negated(test.joined_relation);
    test.needs_all = -test.needs_all;
    return test;
}

static Test test_of_comparison(LLVMValueRef condition) {
    /* From LLVMIntEQ on; and by the three low bits of a floating-point predicate. */
    static const Relation of_integers[] = {
        RELATION_EQUAL, RELATION_UNEQUAL,       RELATION_GREATER, RELATION_GREATER_OR_EQUAL,
        RELATION_LESS,  RELATION_LESS_OR_EQUAL, RELATION_GREATER, RELATION_GREATER_OR_EQUAL,
        RELATION_LESS,  RELATION_LESS_OR_EQUAL};
    static const Relation of_reals[] = {
        RELATION_EQUAL, RELATION_EQUAL,         RELATION_GREATER, RELATION_GREATER_OR_EQUAL,
        RELATION_LESS,  RELATION_LESS_OR_EQUAL, RELATION_UNEQUAL, RELATION_UNEQUAL};

    if (!LLVMIsACmpInst(condition))
        return (Test){without_casts(condition), .relation = RELATION_UNEQUAL};
    Test test = {.left = without_casts(LLVMGetOperand(condition, 0)),
                 .right = without_casts(LLVMGetOperand(condition, 1))};
    if (LLVMIsAFCmpInst(condition)) {
        test.kind = TEST_FLOAT;
        test.relation = of_reals[LLVMGetFCmpPredicate(condition) & 7];
    } else {
        LLVMIntPredicate predicate = LLVMGetICmpPredicate(condition);
        test.kind = TEST_EQUALITY + (predicate > LLVMIntNE) + (predicate > LLVMIntULE);
        test.relation = of_integers[predicate - LLVMIntEQ];
    }
    return test;
}

/* 1 for `and` and -1 for `or`, even when written as a select; and then the two parts. */
static int split_condition(LLVMValueRef condition, LLVMValueRef parts[2]) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(condition);
    if (opcode != LLVMAnd && opcode != LLVMOr && opcode != LLVMSelect)
        return 0;
    parts[0] = LLVMGetOperand(condition, 0);
    parts[1] = LLVMGetOperand(condition, 1);
    if (opcode != LLVMSelect)
        return opcode == LLVMAnd ? 1 : -1;
    if (!LLVMIsAConstant(parts[1]))
        return LLVMIsAConstant(LLVMGetOperand(condition, 2)) ? 1 : 0;
    parts[1] = LLVMGetOperand(condition, 2);
    return -1;
}

static Test test_of_condition(Survey *survey, LLVMValueRef condition, const LoopFacts *loop,
                              unsigned depth) {
    if (LLVMIsAFreezeInst(condition))
        condition = LLVMGetOperand(condition, 0);
    LLVMValueRef parts[2];
    int joint = depth < DEPTH_LIMIT ? split_condition(condition, parts) : 0;
    if (joint) {
        Test test = test_of_condition(survey, parts[0], loop, depth + 1);
        Test second = test_of_condition(survey, parts[1], loop, depth + 1);
        test.joined_relation = second.relation;
        test.joined_tests += second.joined_tests + 1;
        test.needs_all = joint;
        test.is_counted = false;
        return test;
    }
    if (depth < DEPTH_LIMIT && LLVMGetInstructionOpcode(condition) == LLVMXor &&
        LLVMIsAConstant(LLVMGetOperand(condition, 1)))
        return test_negated(
            test_of_condition(survey, LLVMGetOperand(condition, 0), loop, depth + 1));

    Test test = test_of_comparison(condition);
    Variation left = variation_of(survey, test.left, loop, 0);
    Variation right = variation_of(survey, test.right, loop, 0);
    if (right > left)
        test = (Test){test.right, test.left, test.kind, .relation = swapped(test.relation)};
    test.is_counted = (left == COUNTER && right <= STEADY) || (right == COUNTER && left <= STEADY);
    return test;
}

Test test_of(Survey *survey, const BlockFacts *block) {
    if (LLVMGetInstructionOpcode(block->terminator) == LLVMSwitch)
        return (Test){without_casts(LLVMGetOperand(block->terminator, 0)), .kind = TEST_EQUALITY};
    const LoopFacts *loop = block->loop;
    Test test = test_of_condition(survey, LLVMGetCondition(block->terminator), loop, 0);
    test.is_counted &= loop && !(lies_in_loop(successor_facts(survey, block, 0), loop) &&
                                 lies_in_loop(successor_facts(survey, block, 1), loop));
    return test;
}

LLVMValueRef tested_value(Survey *survey, const BlockFacts *block) {
    return is_choice(block->terminator) ? test_of(survey, block).left : NULL;
}

int test_outcome(const Test *test, LLVMValueRef left) {
    int64_t a, b = 0;
    if (!integer_of(left, &a) || (test->right && !integer_of(test->right, &b)) || !test->relation)
        return 0;
    bool is_less = test->kind == TEST_UNSIGNED ? (uint64_t)a < (uint64_t)b : a < b;
    const bool holds[] = {
        [RELATION_EQUAL] = a == b,
        [RELATION_LESS] = is_less,
        [RELATION_LESS_OR_EQUAL] = is_less || a == b,
        [RELATION_GREATER_OR_EQUAL] = !is_less,
        [RELATION_GREATER] = !is_less && a != b,
        [RELATION_UNEQUAL] = a != b,
    };
    return holds[test->relation] ? 1 : -1;
}

/* How many values an integer can have, going by its type and the operation that makes it. */
static double value_count(LLVMValueRef value) {
    double all = exp2(LLVMGetIntTypeWidth(LLVMTypeOf(value)));
    int64_t number;
    if (!LLVMIsABinaryOperator(value) || !integer_of(LLVMGetOperand(value, 1), &number))
        return all;
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMAnd:
        return fmin(all, exp2(__builtin_popcountll(number)));
    case LLVMURem:
    case LLVMSRem:
        return fmax(1, fabs((double)number));
    case LLVMLShr:
        return fmax(1, all / exp2((double)number));
    default:
        return all;
    }
}

double test_even_chance(const Test *test) {
    int64_t bound = 0;
    if (LLVMGetTypeKind(LLVMTypeOf(test->left)) != LLVMIntegerTypeKind || !test->relation)
        return -1;
    double count = value_count(test->left);
    if (test->relation == RELATION_EQUAL || test->relation == RELATION_UNEQUAL)
        return test->relation == RELATION_EQUAL ? 1 / count : 1 - 1 / count;
    if (!integer_of(test->right, &bound))
        return -1;
    double below = (double)bound / count + (test->kind == TEST_UNSIGNED && bound < 0);
    below = fmax(0, fmin(below, 1));
    return test->relation <= RELATION_LESS_OR_EQUAL ? below : 1 - below;
}

static bool is_same_quantity(Survey *survey, LLVMValueRef a, LLVMValueRef b) {
    return a == b ||
           (a && b && LLVMIsALoadInst(a) && memory_place(survey, a) == memory_place(survey, b));
}

static bool is_chase(LLVMValueRef value) {
    LLVMValueRef phi = LLVMIsALoadInst(value) ? input_of(value) : value;
    for (unsigned i = 0; LLVMIsAPHINode(phi) && i < LLVMCountIncoming(phi) && i < DEPTH_LIMIT;
         i++) {
        LLVMValueRef next = LLVMGetIncomingValue(phi, i);
        if (LLVMIsALoadInst(next) && input_of(next) == phi && (value == phi || value == next))
            return true;
    }
    return false;
}

void describe_test(Survey *survey, const BlockFacts *block, const Test *test, Features *features) {
    features->test = test->kind;
    features->joined_tests = test->joined_tests;
    features->is_counted = test->is_counted;
    features->constant = constant_feature(test->right);
    features->constant_shape = constant_shape(test->right);
    features->left = describe_operand(survey, test->left, block->loop);
    features->right = describe_operand(survey, test->right, block->loop);

    LLVMValueRef second = LLVMIsABinaryOperator(test->left) ? LLVMGetOperand(test->left, 1) : NULL;
    int64_t mask;
    features->left_constant = constant_feature(second);
    if (LLVMGetInstructionOpcode(test->left) == LLVMAnd && integer_of(second, &mask))
        features->mask_bits = __builtin_popcountll(mask);

    if (features->left.origin == features->right.origin)
        features->operands_alike = 1 + is_same_quantity(survey, test->left, test->right);
    features->is_chase = is_chase(test->left);

    const BlockFacts *above = block->dominator;
    if (block->entries == 1 && is_choice(above->terminator)) {
        Test guard = test_of(survey, above);
        bool is_first = successor_facts(survey, above, 0) == block;
        features->guard_relation = (is_first ? guard : test_negated(guard)).relation;
    }
    for (unsigned steps = 0; above && steps < SEARCH_LIMIT / 3; above = above->dominator, steps++)
        features->earlier_tests +=
            is_same_quantity(survey, test->left, tested_value(survey, above));
    LLVMUseRef use = LLVMIsAConstant(test->left) ? NULL : LLVMGetFirstUse(test->left);
    for (unsigned steps = 0; use && steps < SEARCH_LIMIT; use = LLVMGetNextUse(use), steps++)
        features->all_tests += LLVMIsACmpInst(LLVMGetUser(use)) != NULL;
}
