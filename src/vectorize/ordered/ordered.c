/* Whether a split pays shows only once its front has a plan, and a loop that stays as it is must
 * not be touched. So it is first made in a copy of the function. */
#include "vectorize/ordered/ordered.h"

#include "bridge/cloning.h"
#include "bridge/rewrite.h"
#include "formats/loop_properties.h"
#include "options/skipped_passes.h"
#include "plan/import.h"
#include "report/locations.h"
#include "search/search.h"
#include "target/tested_targets.h"
#include "vectorize/ordered/explain.h"

enum { MOST_COPIED = 40000 }; /* instructions, for one function */

static Split *isolate_and_divide(Arena *arena, Analyses *analyses, IrLoop *loop, Way way) {
    ir_loop_isolate(analyses, loop);
    return divide_loop(plan_new_for(arena, analyses, loop), way);
}

static Built build_and_tidy(const Split *split, Terms terms) {
    const Plan *plan = split->body.plan;
    Built built = build_split(split, terms);
    analyses_invalidate(plan->analyses, plan->function);
    ir_tidy_function(plan->analyses, plan->function);
    return built;
}

static Terms try_on_copy(Analyses *analyses, IrLoop *loop, const Request *request, Way way) {
    LLVMBasicBlockRef header = ir_loop_header(loop);
    LLVMValueRef copy = ir_scratch_copy(LLVMGetBasicBlockParent(header));
    Arena *arena = arena_new();
    Split *split = isolate_and_divide(
        arena, analyses, ir_loop_of_block(analyses, ir_block_in_copy(copy, header)), way);
    Terms terms = {0};
    if (split) {
        Estimate estimate = count_instructions(split);
        Built built = build_and_tidy(split, (Terms){.least_trips = FEWEST_SPLIT_TRIPS});
        terms = weigh_split(&estimate, split, built, request);
        explain_estimate(arena, loop, split, &estimate);
    }
    arena_free(arena);
    ir_discard_copy(analyses, copy);
    return terms;
}

static bool can_afford_copy(LLVMValueRef function, unsigned *copied) {
    each_ir_block (block, function) {
        if (*copied > MOST_COPIED)
            return false;
        each_ir_inst (inst, block)
            ++*copied;
    }
    return true;
}

/* A skip's back may be a queue, and a queue's a batch. */
static bool may_follow(const Split *split, IrLoop *loop) {
    return (int64_t)split->kind > loop_id_number(ir_loop_id(loop), LOOP_BACK, -1);
}

/* Its only stores keep its position in memory, and its vectors skip them with no split. */
static bool is_search_with_position(const Plan *plan) {
    if (back_edges_of_loop(plan->evolution, plan->loop).exact)
        return false;
    const Search *search = find_search(plan->arena, plan->analyses, plan->evolution, plan->loop);
    return search && search->stores.count > 0;
}

SplitChoice choose_split(Analyses *analyses, IrLoop *loop, const Request *request,
                         unsigned *copied) {
    SplitChoice choice = {0};
    if (ir_loop_block_count(loop) > MAX_BODY_BLOCKS || is_skipped(&request->options, "in-order"))
        return choice;
    Arena *arena = arena_new();
    Plan *plan = plan_new_for(arena, analyses, loop);
    bool is_possible = !objection_to_target(plan->function, plan->machine.costs) &&
                       !checks_every_byte(plan->function) && !has_strict_floats(plan) &&
                       !is_search_with_position(plan);
    for (Way way = 0; is_possible && way < WAY_COUNT && !choice.terms.least_trips; way++) {
        Split *split = divide_loop(plan, way);
        uint64_t most = split ? back_edges_of_loop(plan->evolution, loop).limit : 0;
        if (most < FEWEST_SPLIT_TRIPS || !may_follow(split, loop) ||
            !can_afford_copy(plan->function, copied))
            continue;
        Terms terms = try_on_copy(analyses, loop, request, way);
        if (terms.least_trips <= most)
            choice = (SplitChoice){way, terms};
    }
    arena_free(arena);
    return choice;
}

Built split_loop(Analyses *analyses, IrLoop *loop, SplitChoice choice) {
    Arena *arena = arena_new();
    LLVMBasicBlockRef header = ir_loop_header(loop);
    LLVMMetadataRef location = ir_loop_location(loop);
    Split *split = isolate_and_divide(arena, analyses, loop, choice.way);
    Built built = split ? build_and_tidy(split, choice.terms) : (Built){0};
    if (built.front)
        explain_split(split, built, header, location);
    arena_free(arena);
    return built;
}
