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
#include "vectorize/choose/trials.h"
#include "vectorize/math/math.h"
#include "vectorize/ordered/explain.h"
#include "vectorize/ordered/strands.h"

#include <math.h>

static Split *isolate_and_divide(Arena *arena, Analyses *analyses, IrLoop *loop, Way way) {
    ir_loop_isolate(analyses, loop);
    Split *split = divide_loop(read_whole_body(arena, analyses, loop), way);
    if (!split || !split->merged)
        return split;
    LLVMBasicBlockRef header = ir_loop_header(loop);
    unmerge_stores(split);
    ir_erase_dead_code(analyses, LLVMGetBasicBlockParent(header));
    split = divide_loop(read_whole_body(arena, analyses, ir_loop_of_block(analyses, header)), way);
    return split && !split->merged ? split : NULL;
}

static Built build_and_tidy(const Split *split, SplitTerms terms) {
    const Plan *plan = split->body.plan;
    Built built = build_split(split, terms);
    analyses_invalidate(plan->analyses, plan->function);
    ir_tidy_function(plan->analyses, plan->function);
    return built;
}

static SplitTerms try_in_place(const Split *split, const Request *request, Estimate *estimate);

static void try_strand(const Plan *plan, LLVMBasicBlockRef header, const Request *request,
                       Estimate *all) {
    Split *split = isolate_and_divide(plan->arena, plan->analyses,
                                      ir_loop_of_block(plan->analyses, header), WAY_WHOLE);
    Estimate own = {0};
    if (!split)
        own.front = cycles_in_vectors(plan->arena, plan->analyses, header, request);
    else if (!try_in_place(split, request, &own).least_trips)
        own.front = INFINITY;
    all->front += own.front;
    all->back = fmax(all->back, own.back);
}

static SplitTerms try_in_place(const Split *split, const Request *request, Estimate *estimate) {
    *estimate = count_instructions(split);
    Built built = build_and_tidy(split, (SplitTerms){.least_trips = FEWEST_SPLIT_TRIPS});
    if (!built.rounds) {
        estimate->obstacle = "its trips or addresses are not known";
        return (SplitTerms){0};
    }
    if (split->kind != SPLIT_STRANDS)
        return weigh_split(estimate, split, built, request);
    for (unsigned i = 0; i < split->strands.count; i++)
        try_strand(split->body.plan, built.backs[i], request, estimate);
    return weigh_strands(estimate, request);
}

static SplitTerms try_on_copy(Analyses *analyses, IrLoop *loop, const Request *request, Way way) {
    LLVMBasicBlockRef header = ir_loop_header(loop);
    LLVMValueRef copy = ir_scratch_copy(LLVMGetBasicBlockParent(header));
    Arena *arena = arena_new();
    Split *split = isolate_and_divide(
        arena, analyses, ir_loop_of_block(analyses, ir_block_in_copy(copy, header)), way);
    Estimate estimate;
    SplitTerms terms = split ? try_in_place(split, request, &estimate) : (SplitTerms){0};
    if (split)
        explain_estimate(arena, loop, split, &estimate);
    arena_free(arena);
    ir_discard_copy(analyses, copy);
    return terms;
}

/* A back is split only in a way that comes later than the one which made it. */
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

/* A directive's promise settles all but the counter of a filter, and its math may be vectors. */
static bool suits_request(const Split *split, const Request *request) {
    if (!is_vouched(request) && !request->ignores_unproven)
        return true;
    bool has_counter = false;
    vec_each (inst, split->body.insts) {
        if (is_math_call(split->body.plan, inst))
            return false;
        has_counter |= pointer_of(inst) && role_of(&split->roles, pointer_of(inst)) == ROLE_ORDERED;
    }
    return has_counter && split->kind == SPLIT_QUEUE && !request->is_variant && request->width <= 1;
}

SplitChoice choose_split(Analyses *analyses, IrLoop *loop, const Request *request,
                         unsigned *copied) {
    SplitChoice choice = {0};
    if (ir_loop_block_count(loop) > MAX_BODY_BLOCKS || is_skipped(&request->options, "in-order"))
        return choice;
    Arena *arena = arena_new();
    const Body *whole = read_whole_body(arena, analyses, loop);
    Plan *plan = whole ? whole->plan : NULL;
    bool is_possible = whole && !objection_to_target(plan->function, plan->machine.costs) &&
                       !checks_every_byte(plan->function) && !has_strict_floats(plan) &&
                       !is_search_with_position(plan);
    for (Way way = 0; is_possible && way < WAY_COUNT && !choice.terms.least_trips; way++) {
        Split *split = divide_loop(whole, way);
        uint64_t most = split ? back_edges_of_loop(plan->evolution, loop).limit : 0;
        if (most < FEWEST_SPLIT_TRIPS || !may_follow(split, loop) ||
            !suits_request(split, request) || !can_afford_copy(plan->function, copied))
            continue;
        SplitTerms terms = try_on_copy(analyses, loop, request, way);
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
    if (built.rounds)
        explain_split(split, built, header, location);
    arena_free(arena);
    return built;
}

bool is_back_of_split(const IrLoop *loop) {
    return loop_id_property(ir_loop_id(loop), LOOP_BACK);
}

void keep_back_from_llvm(IrLoop *loop) {
    LLVMContextRef context = ir_context(LLVMBasicBlockAsValue(ir_loop_header(loop)));
    if (is_back_of_split(loop) || loop_id_property(ir_loop_id(loop), LOOP_OPENED))
        ir_loop_set_id(loop, loop_id_with_number(context, ir_loop_id(loop), LOOP_IS_VECTORIZED, 1));
}
