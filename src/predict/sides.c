#include "predict/sides.h"

#include "bridge/dominance.h"
#include "bridge/ir.h"

#include <math.h>

/* Blocks joined by plain jumps that are looked at as one. */
enum { STRETCH_LIMIT = 4 };

static float thousandths(double share) {
    return (float)round(1000 * share);
}

static bool has_region(const Side *side) {
    return side->to->forward_entries == side->edges && side->to->rank > side->from->rank;
}

static bool is_in_region(Survey *survey, const Side *side, LLVMValueRef inst) {
    return has_region(side) &&
           ir_dominates(survey->analyses, side->to->block, LLVMGetInstructionParent(inst));
}

static unsigned uses_in_region(Survey *survey, const Side *side, LLVMValueRef value) {
    if (!value || LLVMIsAConstant(value))
        return 0;
    unsigned count = 0, steps = 0;
    for (LLVMUseRef use = LLVMGetFirstUse(value); use && steps++ < SEARCH_LIMIT;
         use = LLVMGetNextUse(use))
        count += is_in_region(survey, side, LLVMGetUser(use));
    return count;
}

static unsigned store_code(Survey *survey, const Side *side, LLVMValueRef operand,
                           LLVMValueRef opposite) {
    if (operand && LLVMIsABinaryOperator(operand))
        operand = input_of(operand);
    Place *place = operand ? memory_place(survey, operand) : NULL;
    for (unsigned i = 0; place && i < place->local_stores.count && i < SEARCH_LIMIT; i++) {
        LLVMValueRef store = place->local_stores.items[i];
        if (!is_in_region(survey, side, store))
            continue;
        LLVMValueRef stored = without_casts(LLVMGetOperand(store, 0));
        if (LLVMIsAConstant(stored))
            return 1;
        if (stored == opposite)
            return 2;
        return input_of(stored) && memory_place(survey, input_of(stored)) == place ? 3 : 4;
    }
    return 0;
}

static unsigned ending_code(const BlockFacts *block) {
    switch (LLVMGetInstructionOpcode(block->terminator)) {
    case LLVMBr:
        return LLVMIsConditional(block->terminator) ? 2 : 1;
    case LLVMSwitch:
        return 3;
    case LLVMInvoke:
        return 4;
    case LLVMRet:
        return 5;
    case LLVMUnreachable:
        return 6;
    default:
        return 7;
    }
}

/* Null for a phi with so many inputs that searching it for each would take quadratic time. */
static LLVMValueRef incoming(LLVMValueRef phi, const BlockFacts *from) {
    for (unsigned i = 0; i < LLVMCountIncoming(phi) && i < 4 * SEARCH_LIMIT; i++)
        if (LLVMGetIncomingBlock(phi, i) == from->block)
            return LLVMGetIncomingValue(phi, i);
    return NULL;
}

/* `path` runs from the branch to a block that returns. */
static unsigned result_code(const BlockFacts *const *path, unsigned length) {
    LLVMValueRef terminator = path[length - 1]->terminator;
    if (LLVMGetNumOperands(terminator) == 0)
        return 8;
    LLVMValueRef result = LLVMGetOperand(terminator, 0);
    for (unsigned i = length - 1; i > 0 && result; i--)
        if (LLVMIsAPHINode(result) && LLVMGetInstructionParent(result) == path[i]->block)
            result = incoming(result, path[i - 1]);
    float constant = constant_feature(result);
    if (constant == NO_CONSTANT)
        return 7;
    if (LLVMIsAConstantPointerNull(result))
        return 2;
    if (LLVMTypeOf(result) == LLVMInt1TypeInContext(LLVMGetValueContext(result)))
        return constant != 0 ? 5 : 3;
    return constant < 0 ? 1 : constant == 0 ? 4 : 6;
}

static void describe_phis(Survey *survey, const Side *side, const BlockFacts *from,
                          const BlockFacts *join, SideFeatures *features) {
    unsigned operands = 0, steps = 0;
    for (LLVMValueRef phi = LLVMGetFirstInstruction(join->block);
         LLVMIsAPHINode(phi) && steps++ < SEARCH_LIMIT; phi = LLVMGetNextInstruction(phi)) {
        LLVMValueRef value = incoming(phi, from);
        if (value && LLVMIsAConstant(value)) {
            features->phi_constants++;
        } else if (value) {
            features->phi_changes += LLVMIsAInstruction(value) && is_in_region(survey, side, value);
            value = without_casts(value);
            operands |= (value == side->test.left) | (value == side->test.right) << 1;
        }
    }
    features->phi_operands = operands;
}

static bool can_lead_to(Survey *survey, const BlockFacts *block, const BlockFacts *target) {
    return ending_code(block) == 2 && (successor_facts(survey, block, 0) == target ||
                                       successor_facts(survey, block, 1) == target);
}

/* The straight line from the branch to the next choice. */
static void describe_stretch(Survey *survey, const Side *side, SideFeatures *features) {
    const BlockFacts *path[STRETCH_LIMIT + 1] = {side->from};
    unsigned length = 1;
    bool has_joined = false;
    for (const BlockFacts *block = side->to;; block = successor_facts(survey, block, 0)) {
        const BlockFacts *before = path[length - 1];
        path[length++] = block;
        if (!has_joined && block->entries > (before == side->from ? side->edges : 1)) {
            has_joined = true;
            describe_phis(survey, side, before, block, features);
        }
        if (heads_loop(block)) {
            *(block->rank <= before->rank ? &features->goes_back : &features->enters_loop) = 1;
            return;
        }
        if ((!has_joined || block->callee == CALL_FAILURE) && block->callee > features->callee) {
            features->callee = block->callee;
            features->callee_sites = limited_use_count(LLVMGetCalledValue(block->call));
        }
        bool goes_on = ending_code(block) == 1 || LLVMIsAInvokeInst(block->terminator);
        if (!goes_on || length > STRETCH_LIMIT)
            break;
    }

    const BlockFacts *last = path[length - 1];
    if (LLVMIsAReturnInst(last->terminator))
        features->result = result_code(path, length);
    features->tests_again = tested_value(survey, last) == side->test.left;
    features->shares_target = can_lead_to(survey, last, side->rival);
}

typedef struct {
    const Test *test;
    unsigned sources, settled;
} Poll;

static void poll_source(Poll *poll, LLVMValueRef value) {
    poll->sources++;
    poll->settled += test_outcome(poll->test, value) > 0;
}

/* Returns the outcome for the value that a loop starts with, if the phi is in its header. */
static int poll_phi(Poll *poll, LLVMValueRef phi, const Survey *survey) {
    const BlockFacts *home = survey ? block_facts(survey, LLVMGetInstructionParent(phi)) : NULL;
    int first_time = 0;
    for (unsigned i = 0; i < LLVMCountIncoming(phi) && i < SEARCH_LIMIT; i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        if (home && heads_loop(home) &&
            block_facts(survey, LLVMGetIncomingBlock(phi, i))->rank < home->rank)
            first_time = test_outcome(poll->test, value);
        else
            poll_source(poll, value);
    }
    return first_time;
}

static void poll_callers(Poll *poll, LLVMValueRef argument) {
    LLVMValueRef function = LLVMGetParamParent(argument);
    unsigned index = 0, steps = 0;
    while (index < SEARCH_LIMIT && LLVMGetParam(function, index) != argument)
        index++;
    for (LLVMUseRef use = LLVMGetFirstUse(function); use && steps++ < SEARCH_LIMIT;
         use = LLVMGetNextUse(use)) {
        LLVMValueRef call = LLVMGetUser(use);
        if (is_call_site(call) && LLVMGetCalledValue(call) == function && index < SEARCH_LIMIT &&
            index < LLVMGetNumArgOperands(call))
            poll_source(poll, LLVMGetOperand(call, index));
    }
}

/* What the constants among the places that the tested value can come from say. */
static void describe_sources(Survey *survey, const Test *test, SideFeatures *features) {
    LLVMValueRef value = test->left;
    Poll poll = {.test = test};
    if (LLVMIsAPHINode(value)) {
        features->first_time = poll_phi(&poll, value, survey);
    } else if (LLVMIsAArgument(value)) {
        poll_callers(&poll, value);
    } else if (LLVMIsALoadInst(value)) {
        const Place *place = memory_place(survey, value);
        vec_each (stored, place->stored)
            poll_source(&poll, stored);
        LLVMValueRef address = LLVMGetOperand(value, 0);
        if (LLVMIsAGlobalVariable(address))
            features->first_time = test_outcome(test, LLVMGetInitializer(address));
    } else if (is_call_site(value)) {
        LLVMValueRef exit = map_get(&survey->returns, LLVMGetCalledValue(value));
        if (exit && LLVMGetNumOperands(exit) > 0 && LLVMIsAPHINode(LLVMGetOperand(exit, 0)))
            poll_phi(&poll, LLVMGetOperand(exit, 0), NULL);
    }
    features->settled_sources = poll.sources ? thousandths((double)poll.settled / poll.sources) : 0;
}

static unsigned loops_left(const Side *side) {
    unsigned count = 0;
    for (const LoopFacts *loop = side->from->loop;
         loop && count < SEARCH_LIMIT && !lies_in_loop(side->to, loop); loop = loop->parent)
        count++;
    return count;
}

SideFeatures describe_side(Survey *survey, const Side *side) {
    const BlockFacts *from = side->from, *to = side->to;
    const Test *test = &side->test;
    Tally region = has_region(side) ? to->dominated : (Tally){0};
    Outlook outlook = outlook_along(from, to), rival = outlook_along(from, side->rival);
    double even_chance = test_even_chance(test);
    SideFeatures features = {
        .heuristic = thousandths(side->heuristic),
        .relation = test->relation,
        .joined_relation = test->joined_relation,
        .needs_all = test->needs_all,
        .even_chance = even_chance < 0 ? -1 : thousandths(even_chance),
        .is_shortcut = from->entries == 1 && can_lead_to(survey, from->dominator, to),
        .comes_first = to->position < side->rival->position,
        .loops_left = loops_left(side),
        .postdominates = ir_postdominates(survey->analyses, to->block, from->block),
        .entries = to->entries,
        .size = to->own.size,
        .ending = ending_code(to),
        .left_uses = uses_in_region(survey, side, test->left),
        .right_uses = uses_in_region(survey, side, test->right),
        .input_uses = uses_in_region(survey, side, input_of(test->left)),
        .left_store = store_code(survey, side, test->left, test->right),
        .right_store = store_code(survey, side, test->right, test->left),
        .region_size = region.size,
        .region_share = thousandths((double)region.size / from->dominated.size),
        .region_loads = region.loads,
        .region_stores = region.stores,
        .region_flags = region.flags,
        .region_arithmetic = region.arithmetic,
        .region_calls = region.calls,
        .region_loops = region.loops,
        .region_strings = region.strings,
        .trouble = thousandths(outlook.trouble),
        .upkeep = thousandths(outlook.upkeep),
        .leaving = thousandths(outlook.leaving),
        .shortest_path = outlook.shortest,
        .usual_path = round(outlook.usual),
        .path_share = thousandths((outlook.usual + 1) / (outlook.usual + rival.usual + 2)),
        .path_calls = thousandths(outlook.calls),
    };
    describe_stretch(survey, side, &features);
    describe_sources(survey, test, &features);
    return features;
}
