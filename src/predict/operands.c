#include "predict/operands.h"

#include "bridge/ir.h"
#include "bridge/profiles.h"

#include <ctype.h>
#include <math.h>

typedef enum { CONSTANT, FIXED, STEADY, CHANGING, COUNTER } Variation;
enum { DEPTH_LIMIT = 4, CONSTANT_LIMIT = 65536 };

static LLVMOpcode opcode_of(LLVMValueRef value) {
    return LLVMGetInstructionOpcode(value); /* 0 for what is no instruction */
}

bool is_choice(LLVMValueRef terminator) {
    if (opcode_of(terminator) == LLVMSwitch)
        return LLVMGetNumSuccessors(terminator) > 1;
    return opcode_of(terminator) == LLVMBr && LLVMIsConditional(terminator);
}

LLVMValueRef without_casts(LLVMValueRef value) {
    for (unsigned steps = 0; steps < DEPTH_LIMIT; steps++)
        if (LLVMIsACastInst(value) || LLVMIsAFreezeInst(value) || LLVMIsAExtractValueInst(value))
            value = LLVMGetOperand(value, 0);
    return value;
}

LLVMValueRef input_of(LLVMValueRef value) {
    if (!LLVMIsAInstruction(value) || LLVMGetNumOperands(value) == 0)
        return NULL;
    LLVMValueRef first = LLVMGetOperand(value, 0);
    if (LLVMIsALoadInst(value))
        return without_offsets(first);
    if (LLVMIsAPHINode(value) || LLVMIsASelectInst(value) || LLVMIsAConstant(first))
        first = LLVMGetOperand(value, LLVMGetNumOperands(value) - 1);
    return without_casts(first);
}

static bool integer_of(LLVMValueRef value, int64_t *number) {
    *number = 0;
    if (!value || !LLVMIsAConstantInt(value))
        return value && LLVMIsAConstantPointerNull(value);
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind || LLVMGetIntTypeWidth(type) > 64)
        return false;
    *number = LLVMGetIntTypeWidth(type) == 1 ? !LLVMIsNull(value) : LLVMConstIntGetSExtValue(value);
    return true;
}

float constant_feature(LLVMValueRef value) {
    int64_t integer;
    LLVMBool is_rounded;
    double number;
    if (integer_of(value, &integer))
        number = (double)integer;
    else if (value && LLVMIsAConstantFP(value))
        number = trunc(LLVMConstRealGetDouble(value, &is_rounded));
    else
        return NO_CONSTANT;
    return (float)fmax(-CONSTANT_LIMIT, fmin(number, CONSTANT_LIMIT));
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

unsigned type_code(Survey *survey, LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMVoidTypeKind:
        return 0;
    case LLVMIntegerTypeKind: {
        unsigned bits = LLVMGetIntTypeWidth(type);
        return 1 + (bits > 1) + (bits > 8) + (bits > 16) + (bits > 32);
    }
    case LLVMPointerTypeKind:
        return 6;
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind:
        return 7;
    default: {
        char *name = LLVMPrintTypeToString(type);
        note_unknown(survey, "type", name);
        LLVMDisposeMessage(name);
        return 8;
    }
    }
}

static BlockFacts *home_of(const Survey *survey, LLVMValueRef inst) {
    return block_facts(survey, LLVMGetInstructionParent(inst));
}

static bool has_variable_index(LLVMValueRef address) {
    for (unsigned steps = 0; steps < DEPTH_LIMIT && LLVMIsAGetElementPtrInst(address); steps++) {
        for (int i = 1; i < LLVMGetNumOperands(address); i++)
            if (!LLVMIsAConstant(LLVMGetOperand(address, i)))
                return true;
        address = LLVMGetOperand(address, 0);
    }
    return false;
}

static Origin origin_of_load(LLVMValueRef address) {
    LLVMValueRef base = without_offsets(address);
    if (has_variable_index(address))
        return LLVMIsAGlobalVariable(base) && LLVMIsGlobalConstant(base) ? ORIGIN_LOAD_TABLE
                                                                         : ORIGIN_LOAD_ELEMENT;
    if (LLVMIsAGlobalVariable(base))
        return ORIGIN_LOAD_GLOBAL;
    if (LLVMIsAAllocaInst(base))
        return ORIGIN_LOAD_LOCAL;
    return base == address ? ORIGIN_LOAD_POINTEE : ORIGIN_LOAD_FIELD;
}

static Origin origin_of(Survey *survey, LLVMValueRef value) {
    static const Origin by_opcode[] = {
        [LLVMAlloca] = ORIGIN_ADDRESS, [LLVMInvoke] = ORIGIN_CALL,
        [LLVMSelect] = ORIGIN_SELECT,  [LLVMGetElementPtr] = ORIGIN_OFFSET,
        [LLVMAdd] = ORIGIN_ADD,        [LLVMFAdd] = ORIGIN_ADD,
        [LLVMSub] = ORIGIN_SUBTRACT,   [LLVMFSub] = ORIGIN_SUBTRACT,
        [LLVMFNeg] = ORIGIN_SUBTRACT,  [LLVMMul] = ORIGIN_MULTIPLY,
        [LLVMFMul] = ORIGIN_MULTIPLY,  [LLVMUDiv] = ORIGIN_MULTIPLY,
        [LLVMSDiv] = ORIGIN_MULTIPLY,  [LLVMFDiv] = ORIGIN_MULTIPLY,
        [LLVMShl] = ORIGIN_SHIFT,      [LLVMLShr] = ORIGIN_SHIFT,
        [LLVMAShr] = ORIGIN_SHIFT,     [LLVMOr] = ORIGIN_OR,
        [LLVMXor] = ORIGIN_OR,         [LLVMAnd] = ORIGIN_MASK,
        [LLVMURem] = ORIGIN_REMAINDER, [LLVMSRem] = ORIGIN_REMAINDER,
        [LLVMICmp] = ORIGIN_COMPARE,   [LLVMFCmp] = ORIGIN_COMPARE,
    };
    if (!value)
        return ORIGIN_NONE;
    LLVMOpcode opcode = opcode_of(value);
    if (!opcode && LLVMIsAArgument(value))
        return ORIGIN_ARGUMENT;
    if (!opcode)
        return LLVMIsAGlobalValue(without_offsets(value)) ? ORIGIN_ADDRESS : ORIGIN_CONSTANT;
    if (opcode == LLVMLoad)
        return origin_of_load(LLVMGetOperand(value, 0));
    if (opcode == LLVMPHI)
        return heads_loop(home_of(survey, value)) ? ORIGIN_LOOP_CARRIED : ORIGIN_JOIN;
    if (opcode == LLVMCall)
        return LLVMIsAIntrinsicInst(value) ? ORIGIN_INTRINSIC : ORIGIN_CALL;
    if (opcode < COUNT_OF(by_opcode) && by_opcode[opcode])
        return by_opcode[opcode];
    note_unknown(survey, "origin", ir_opcode_name(value));
    return ORIGIN_UNKNOWN;
}

/* What `next` adds to `value`; 0 if it is no step. An unknown amount counts as a large one. */
static int step_between(LLVMValueRef value, LLVMValueRef next) {
    enum { LARGE = 100 };
    next = without_casts(next);
    LLVMOpcode opcode = opcode_of(next);
    bool is_step = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMGetElementPtr;
    if (!is_step || LLVMGetNumOperands(next) != 2)
        return 0;
    LLVMValueRef first = without_casts(LLVMGetOperand(next, 0)), amount = LLVMGetOperand(next, 1);
    if (first != value && (opcode != LLVMAdd || amount != value))
        return 0;
    int64_t step;
    if (!integer_of(amount, &step))
        step = LARGE;
    return (int)fmax(-LARGE, fmin(LARGE, (double)step)) * (opcode == LLVMSub ? -1 : 1);
}

/* The step of a counter, in a register or in memory, or of a value a constant away from one. */
static int step_of(Survey *survey, LLVMValueRef value) {
    for (unsigned i = 0; i < 2; i++)
        if (input_of(value) && step_between(input_of(value), value))
            value = input_of(value);
    if (LLVMIsAPHINode(value)) {
        for (unsigned i = 0; i < LLVMCountIncoming(value) && i < SEARCH_LIMIT; i++)
            if (step_between(value, LLVMGetIncomingValue(value, i)))
                return step_between(value, LLVMGetIncomingValue(value, i));
    } else if (LLVMIsALoadInst(value)) {
        Place *place = memory_place(survey, value);
        for (unsigned i = 0; i < place->local_stores.count && i < SEARCH_LIMIT; i++) {
            LLVMValueRef stored = LLVMGetOperand(place->local_stores.items[i], 0);
            LLVMValueRef old = input_of(stored);
            if (old && LLVMIsALoadInst(old) && memory_place(survey, old) == place &&
                step_between(old, stored))
                return step_between(old, stored);
        }
    }
    return 0;
}

static bool is_stored_in(Survey *survey, LLVMValueRef load, const LoopFacts *loop) {
    Place *place = memory_place(survey, load);
    vec_each (store, place->local_stores)
        if (store_index == SEARCH_LIMIT || lies_in_loop(home_of(survey, store), loop))
            return true;
    return false;
}

static Variation variation_of(Survey *survey, LLVMValueRef value, const LoopFacts *loop,
                              unsigned depth) {
    if (!value || LLVMIsAConstant(value))
        return CONSTANT;
    if (!LLVMIsAInstruction(value) || !loop || !lies_in_loop(home_of(survey, value), loop))
        return FIXED;
    bool is_load = LLVMIsALoadInst(value);
    bool is_opaque = LLVMIsAPHINode(value) || (is_call_site(value) && !LLVMIsAIntrinsicInst(value));
    if (depth == DEPTH_LIMIT + 2 || is_opaque || (is_load && is_stored_in(survey, value, loop)))
        return depth == 0 && step_of(survey, value) ? COUNTER : CHANGING;

    Variation most = is_load ? STEADY : FIXED;
    for (int i = 0; i < LLVMGetNumOperands(value) && most < CHANGING; i++) {
        Variation part = variation_of(survey, LLVMGetOperand(value, i), loop, depth + 1);
        most = part > most ? part : most;
    }
    return most == CHANGING && depth == 0 && !is_load && step_of(survey, value) ? COUNTER : most;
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
    LLVMOpcode opcode = opcode_of(condition);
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
    if (depth < DEPTH_LIMIT && opcode_of(condition) == LLVMXor &&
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
    if (opcode_of(block->terminator) == LLVMSwitch)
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
    switch (opcode_of(value)) {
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

static OperandFeatures describe_operand(Survey *survey, LLVMValueRef value, const LoopFacts *loop) {
    if (!value)
        return (OperandFeatures){0};
    OperandFeatures features = {
        .origin = origin_of(survey, value),
        .inner_origin = origin_of(survey, input_of(value)),
        .type = type_code(survey, LLVMTypeOf(value)),
        .callee = call_kind(survey->arena, &survey->callees, value),
        .variation = variation_of(survey, value, loop, 0),
        .step = step_of(survey, value),
        .uses = limited_use_count(value),
    };
    LLVMValueRef load = LLVMIsABinaryOperator(value) ? input_of(value) : value;
    const Place *place = memory_place(survey, load);
    if (place) {
        features.local_stores = place->local_stores.count;
        features.module_stores = place->stores;
        features.constant_stores =
            place->stores ? 1000ULL * place->constant_stores / place->stores : 0;
        features.module_loads = place->loads;
    }
    return features;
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
    if (opcode_of(test->left) == LLVMAnd && integer_of(second, &mask))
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
