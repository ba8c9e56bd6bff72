#include "predict/branches.h"

#include "bridge/ir.h"
#include "bridge/profiles.h"
#include "predict/sides.h"

#include <math.h>

bool has_branches(LLVMModuleRef module, FunctionFilter *accepts) {
    each_function (function, module) {
        if (LLVMIsDeclaration(function) || !accepts(function))
            continue;
        each_ir_block (block, function)
            if (is_choice(LLVMGetBasicBlockTerminator(block)))
                return true;
    }
    return false;
}

LLVMValueRef branch_function(const Branch *branch) {
    return ir_function_of(branch->terminator);
}

int branch_row_of(const Branch *branch, unsigned successor) {
    if (branch->row_of_successor)
        return (int)(branch->first_row + branch->row_of_successor[successor]);
    return successor == 0 ? (int)branch->first_row : -1;
}

uint32_t *plain_weights(Arena *arena, LLVMValueRef terminator) {
    uint32_t *weights = NEW_ARRAY(arena, uint32_t, LLVMGetNumSuccessors(terminator));
    return ir_branch_weights(terminator, weights) == WEIGHTS_PLAIN ? weights : NULL;
}

static Features describe_surroundings(Survey *survey, const BlockFacts *block, const Test *test) {
    const LoopFacts *loop = block->loop;
    double frequency = ir_block_frequency(survey->analyses, block->block);
    if (loop)
        frequency /= ir_block_frequency(survey->analyses, loop->header->block);
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(survey->function));
    Features features = {
        .block_size = block->own.size,
        .block_loads = block->own.loads,
        .block_stores = block->own.stores,
        .block_calls = block->own.calls,
        .block_entries = block->entries,
        .block_frequency = round(1000 * fmin(frequency, 1)),
        .block_depth = block->depth,
        .is_header = heads_loop(block),
        .function_size = survey->blocks.items[0]->dominated.size,
        .result_type = type_code(survey, result),
    };
    if (loop) {
        features.loop_depth = loop->depth;
        features.loop_size = loop->tally.size;
        features.loop_calls = loop->tally.calls;
        features.loop_stores = loop->tally.stores;
        features.loop_exits = loop->exits;
        features.loop_children = ir_loop_child_count(loop->loop);
        features.loop_is_counted = loop->is_counted;
    }
    describe_test(survey, block, test, &features);
    return features;
}

static void add_two_way(Survey *survey, const BlockFacts *block, Branches *all) {
    const BlockFacts *first = successor_facts(survey, block, 0);
    const BlockFacts *second = successor_facts(survey, block, 1);
    double chance = ir_edge_probability(survey->analyses, block->terminator, 0);
    Test test = test_of(survey, block);
    Features features = describe_surroundings(survey, block, &test);
    features.taken = describe_side(survey, &(Side){block, first, second, 1, chance, test});
    features.other =
        describe_side(survey, &(Side){block, second, first, 1, 1 - chance, test_negated(test)});
    vec_push(survey->arena, &all->rows, features);
}

static void add_switch(Survey *survey, const BlockFacts *block, Branch *branch, Branches *all) {
    Test test = test_of(survey, block);
    const BlockFacts *by_default = successor_facts(survey, block, 0);
    Side *sides = NEW_ARRAY(survey->arena, Side, branch->successor_count);
    LLVMValueRef *labels = NEW_ARRAY(survey->arena, LLVMValueRef, branch->successor_count);
    branch->row_of_successor = NEW_ARRAY(survey->arena, unsigned, branch->successor_count);
    Map side_of_block = {0};
    unsigned count = 0;
    for (unsigned i = 0; i < branch->successor_count; i++) {
        const BlockFacts *target = successor_facts(survey, block, i);
        Side *side = map_get(&side_of_block, target);
        if (!side) {
            labels[count] = i > 0 ? LLVMGetSwitchCaseValue(block->terminator, i) : NULL;
            side = &sides[count++];
            *side = (Side){block, target, by_default, .test = test};
            map_put(survey->arena, &side_of_block, target, side);
        }
        side->edges++;
        side->heuristic += ir_edge_probability(survey->analyses, block->terminator, i);
        branch->row_of_successor[i] = (unsigned)(side - sides);
    }

    Features features = describe_surroundings(survey, block, &test);
    features.cases = count;
    for (unsigned i = 0; i < count; i++) {
        features.case_labels = i > 0 ? sides[i].edges : 0;
        features.case_rank = i;
        features.constant = constant_feature(labels[i]);
        features.taken = describe_side(survey, &sides[i]);
        vec_push(survey->arena, &all->rows, features);
    }
}

static void describe_function(Survey *survey, LLVMValueRef function, Branches *all) {
    survey_function(survey, function);
    vec_each (block, survey->blocks)
        if (block->loop && is_choice(block->terminator))
            block->loop->is_counted |= test_of(survey, block).is_counted;

    each_ir_block (ir_block, function) {
        const BlockFacts *block = block_facts(survey, ir_block);
        if (block->rank == 0 || !is_choice(block->terminator))
            continue;
        Branch branch = {block->terminator, LLVMGetNumSuccessors(block->terminator),
                         .first_row = all->rows.count};
        if (LLVMIsASwitchInst(block->terminator))
            add_switch(survey, block, &branch, all);
        else
            add_two_way(survey, block, all);
        branch.row_count = all->rows.count - branch.first_row;
        vec_push(survey->arena, &all->branches, branch);
    }
}

Branches describe_branches(Arena *arena, LLVMModuleRef module, Analyses *analyses,
                           FunctionFilter *accepts) {
    Branches all = {0};
    Survey survey = survey_module(arena, module, analyses);
    each_function (function, module)
        if (LLVMCountBasicBlocks(function) > 1 && accepts(function))
            describe_function(&survey, function, &all);
    all.unknown = survey.unknown;
    return all;
}
