#include "vectorize/version/versioner.h"

#include "plan/cleanup.h"
#include "plan/copy.h"
#include "vectorize/analysis/cache.h"
#include "vectorize/analysis/spans.h"
#include "vectorize/analysis/work.h"

#include <math.h>

/* In instructions. A copy must gain LEAST_SHARE of its work, and more if it is over USUAL_SIZE. */
enum { MOST_COPIED = 2400, USUAL_SIZE = 300, SIZE_OF_A_TEST = 8 };
static const double LEAST_SHARE = 0.04;
/* In simple instructions for one register of lanes. */
static const double TEST_COST = 1.5, MISSED_TEST_COST = 24, SETTLED_BRANCH = 8;

typedef struct {
    Plan *plan;
    const Offer *offer;
    Map truths; /* each condition to the constant `true` */
    BlockVec blocks;
    unsigned size;
} Stretch;

static Inst *first_inst_in(const Stretch *s, const Block *block) {
    return block == s->offer->first ? s->offer->start : block->first;
}

/* A group's accesses are emitted together. */
static bool splits_group(const Plan *plan, const Inst *start) {
    Map begun = {0};
    for (const Inst *inst = start ? start->previous : NULL; inst; inst = inst->previous)
        if (is_access(inst) && inst->access.group)
            map_put(plan->arena, &begun, inst->access.group, inst->access.group);
    for (const Inst *inst = start; inst && begun.count > 0; inst = inst->next)
        if (is_access(inst) && inst->access.group && map_get(&begun, inst->access.group))
            return true;
    return false;
}

/* They must be entered only at the first, and none but the last may leave the loop around them. */
static bool find_blocks(Stretch *s) {
    const Block *first = s->offer->first, *last = s->offer->last;
    for (unsigned order = first->order; order <= last->order; order++) {
        Block *block = s->plan->blocks.items[order];
        for (const Inst *inst = first_inst_in(s, block); inst; inst = inst->next)
            s->size++;
        for (unsigned i = 0; block != last && i < successor_count(block); i++)
            if (!region_contains(first->region, block->successors[i]))
                return false;
        if (!dominates(first, block) || s->plan->copied_insts + s->size > MOST_COPIED)
            return false;
        vec_push(s->plan->arena, &s->blocks, block);
    }
    return region_contains(first->region, last) && !splits_group(s->plan, s->offer->start);
}

static double saving_in(const Stretch *s, const Inst *inst) {
    const Inst *mask = inst->op == OP_SELECT ? operand(inst, 0) : inst->mask;
    return mask && map_get(&s->truths, mask) ? work_of_masking(inst) : 0;
}

static bool pays(const Stretch *s) {
    const double *frequency = plan_estimate_frequencies(s->plan, TYPICAL_LANES);
    double entries = frequency[s->offer->first->id], chance = s->offer->chance;
    double saving = entries * s->offer->saving, work = 0;
    vec_each (block, s->blocks) {
        for (const Inst *inst = first_inst_in(s, block); inst; inst = inst->next) {
            saving += frequency[block->id] * saving_in(s, inst);
            work += frequency[block->id] * (is_varying(inst) && inst->op != OP_PHI);
        }
        if (block->condition && map_get(&s->truths, block->condition))
            saving += frequency[block->id] * SETTLED_BRANCH;
    }
    double missed = 0.3 * fmin(chance, 1 - chance);
    double gain = chance * saving - entries * (TEST_COST + missed * MISSED_TEST_COST);
    return gain > LEAST_SHARE * fmax(1, (double)s->size / USUAL_SIZE) * work;
}

bool is_coherent(Plan *plan, Block *block, Inst *mask) {
    Span lanes = span_of_lanes(builder_at_end(plan, block));
    Inst *last = block->last, *test = build_holds_throughout(&lanes, mask);
    while (block->last != last)
        inst_remove(block->last);
    return test;
}

/* A condition from inside the stretch is computed again: once, or for all trips of its loop. */
static Inst *build_test(Builder b, Inst *condition) {
    Plan *plan = b.plan;
    Span span = span_of_lanes(b);
    if (is_varying(condition))
        return build_holds_throughout(&span, condition)
                   ?: build_inst(&b, OP_ALL, condition->type, condition, NULL, NULL);
    while (condition->op == OP_FREEZE || condition->op == OP_GUESS)
        condition = operand(condition, 0);
    const Region *loop = condition->block ? outermost_region_left(condition->block, b.block) : NULL;
    if (loop)
        return loop->preheader == b.block && find_span_of_trips(&span, plan, loop)
                   ? build_holds_throughout(&span, condition)
                   : NULL;
    Inst *early = rebuild(&span.at, condition);
    return early ? build_inst(&b, OP_FREEZE, early->type, early, NULL, NULL) : NULL;
}

static Block *split_off(Plan *plan, Block *head, Inst *first) {
    Block *tail = split_block(plan, head, first);
    block_jump(plan, head, tail);
    tail->mask = head->mask;
    tail->is_guard = head->is_guard;
    head->is_guard = false;
    return tail;
}

static void forget_edge(Block *from, Block *to) {
    block_forget_predecessor(to, from);
    for (unsigned i = 0; to->predecessors.count == 0 && i < successor_count(to); i++)
        forget_edge(to, to->successors[i]);
}

static void settle_branches(const Stretch *s, BlockVec copies) {
    vec_each (copy, copies) {
        if (!copy->condition || !is_constant_equal(copy->condition, -1))
            continue;
        forget_edge(copy, copy->successors[1]);
        copy->successors[1] = NULL;
        copy->condition = NULL;
        s->blocks.items[copy_index]->probability = 0.5;
    }
}

/* The first block's head, and the last one's branch, stay outside. */
static BlockVec copy_stretch(Stretch *s, Block *test, Inst *holds) {
    Plan *plan = s->plan;
    const Offer *offer = s->offer;
    bool ends_in_loop = offer->last->region != offer->first->region;
    Block *general = split_off(plan, test, test == offer->first ? offer->start : NULL);
    if (test == offer->first)
        s->blocks.items[0] = general;
    if (!ends_in_loop)
        split_off(plan, vec_last(s->blocks), NULL);
    plan_analyze_flow(plan);
    BlockVec copies = plan_copy_blocks(plan, s->blocks, offer->conditions);
    block_forget_predecessor(general, test);
    block_branch(plan, test, holds, copies.items[0], general);
    test->probability = offer->chance;
    test->is_weighted = true;
    settle_branches(s, copies);
    return copies;
}

BlockVec add_version(Plan *plan, const Offer *offer) {
    Stretch s = {.plan = plan, .offer = offer};
    vec_each (condition, offer->conditions)
        map_put(plan->arena, &s.truths, condition, condition);
    if (!find_blocks(&s) || !pays(&s))
        return (BlockVec){0};

    /* The test that is likelier to settle the matter comes first. */
    Block *test =
        offer->passes_guard && offer->chance > 0.5 ? offer->first->dominator : offer->first;
    Builder b = {plan, test, test == offer->first ? offer->start : NULL, NULL};
    Inst *holds = plan_bool(plan, true);
    vec_each (condition, offer->conditions) {
        Inst *own = build_test(b, condition);
        if (!own)
            return (BlockVec){0};
        holds = build_binary(&b, OP_AND, holds, own);
    }
    BlockVec copies = copy_stretch(&s, test, holds);
    for (unsigned i = 0; offer->versioned && i < copies.count; i++) {
        map_put(plan->arena, offer->versioned, s.blocks.items[i], test);
        map_put(plan->arena, offer->versioned, copies.items[i], test);
    }
    plan->copied_insts += s.size + SIZE_OF_A_TEST;
    plan_keep_only(plan, 0);
    plan_require(plan, PLAN_FLOW);
    plan_promote_variables(plan);
    plan_require(plan, PLAN_SHAPES);
    return copies;
}

InstVec add_version_of_accesses(Plan *plan, Inst *first, InstVec accesses, Inst *condition,
                                bool likely, double chance) {
    InstVec copies = {0};
    if (plan->copied_insts > MOST_COPIED)
        return copies;
    plan->copied_insts += accesses.count + SIZE_OF_A_TEST;
    Builder b = builder_before(plan, first);
    Arms arms = build_if(&b, condition, likely ? chance : 1 - chance);
    vec_each (access, accesses) {
        Inst *otherwise = build_copy(&arms.otherwise, access),
             *then = build_copy(&arms.then, access);
        vec_push(plan->arena, &copies, likely ? then : otherwise);
        inst_replace(access, access->op == OP_LOAD ? join_values(&b, then, otherwise) : NULL);
    }
    return copies;
}
