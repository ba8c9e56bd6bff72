/* Give masked code a second version, for when every lane turns out to be on.
 *
 *     if (any m) {                       if (all m) {
 *       sum = select m, sum + x, sum       sum = sum + x
 *       store p, x [mask m]        =>      store p, x
 *     }                                  } else if (any m) { as before }
 *
 * The test must be paid for: by an inner loop that it stands outside of, or by a mask that is
 * mostly full, such as that of `j != i` or of a border. */
#include "plan/copy.h"
#include "vectorize/analysis/coherence.h"
#include "vectorize/passes.h"

#include <math.h>

enum { TYPICAL_LANES = 16, MAX_COPIED = 300, MAX_VERSIONS = 6 };
/* In simple instructions for one register of lanes. */
static const double TEST_COST = 1.5, MISSED_TEST_COST = 24, LEAST_SHARE = 0.04;
static const double IN_A_DIVERGENT_LOOP = 0.5;

/* Blocks that are entered only at the first, and run under one mask or parts of it. */
typedef struct {
    BlockVec blocks;
    Inst *mask;
    double chance; /* that all lanes are on when they are entered */
    Block *guard;  /* that leads to them, or null */
} Stretch;

static Stretch guarded_stretch(const Plan *plan, Block *guard) {
    Block *first = guard->successors[0];
    Stretch stretch = {.mask = guard->mask, .guard = guard};
    if (!guard->is_guard || first->predecessors.count > 1 ||
        (guard->region && dominates(first, guard->region->latch)))
        return (Stretch){0};
    for (unsigned order = first->order; order < plan->blocks.count; order++) {
        Block *block = plan->blocks.items[order];
        if (!dominates(first, block) || stretch.blocks.count > MAX_COPIED)
            break;
        vec_push(plan->arena, &stretch.blocks, block);
    }
    stretch.chance = is_coherent(guard->mask)
                         ? 0.95
                         : pow(guard->probability, cbrt(TYPICAL_LANES)) /
                               fmax(0.01, chance_of_first_successor(guard, TYPICAL_LANES));
    return stretch;
}

/* A uniform loop in a divergent one has all lanes until the first of them leaves. */
static Stretch inner_loop_stretch(const Plan *plan, Block *preheader) {
    const Block *header = preheader->successors[0];
    if (!header || !is_header(header) || is_latch(preheader) || preheader->condition ||
        !preheader->region || !is_divergent(preheader->region) ||
        header->mask != preheader->region->header->mask)
        return (Stretch){0};
    Stretch stretch = {.mask = header->mask, .chance = IN_A_DIVERGENT_LOOP};
    for (unsigned order = header->order; order <= header->region->latch->order; order++)
        vec_push(plan->arena, &stretch.blocks, plan->blocks.items[order]);
    return stretch;
}

static double saving_in(const Inst *inst, const Inst *mask) {
    if (inst->op == OP_SELECT && operand(inst, 0) == mask)
        return type_is_bool(inst->type) ? 1 : 2;
    if (inst->mask != mask)
        return 0;
    if (!is_access(inst))
        return 2;
    return inst->op == OP_STORE || inst->access.kind != ACCESS_STRIDED ? 4 : 2;
}

static bool pays(const Stretch *stretch, const double *frequency) {
    double saving = 0, work = 0;
    unsigned size = 0;
    vec_each (block, stretch->blocks) {
        each_inst (inst, block) {
            saving += frequency[block->id] * saving_in(inst, stretch->mask);
            work += frequency[block->id] * (is_varying(inst) && inst->op != OP_PHI);
            size++;
        }
    }
    const Block *first = stretch->blocks.items[0];
    double entries = frequency[(is_header(first) ? first->region->preheader : first)->id];
    double missed = 0.3 * fmin(stretch->chance, 1 - stretch->chance);
    double gain = stretch->chance * saving - entries * (TEST_COST + missed * MISSED_TEST_COST);
    return size <= MAX_COPIED && stretch->blocks.count <= MAX_COPIED && gain > LEAST_SHARE * work;
}

/* The test that is likelier to settle the matter comes first. */
static void add_version(Plan *plan, Stretch stretch) {
    Block *first = stretch.blocks.items[0], *test;
    if (stretch.guard && stretch.chance > 0.5) {
        test = stretch.guard;
        Block *guard = split_block(plan, test, NULL);
        guard->is_guard = true;
        guard->mask = test->mask;
        test->is_guard = false;
        first = guard;
    } else {
        test = split_edge(plan, stretch.guard ?: first->region->preheader, first);
        first = split_block(plan, test, NULL);
        vec_push(plan->arena, &stretch.blocks, stretch.blocks.items[0]);
        stretch.blocks.items[0] = first;
    }
    Block *copy =
        plan_copy_blocks(plan, stretch.blocks, stretch.mask, plan_bool(plan, true)).items[0];
    Builder b = builder_at_end(plan, test);
    Inst *is_full = is_coherent(stretch.mask)
                        ? build_is_full(&b, stretch.mask)
                        : build_inst(&b, OP_ALL, stretch.mask->type, stretch.mask, NULL, NULL);
    block_branch(plan, test, is_full, copy, first);
    test->probability = stretch.chance;
    test->is_weighted = true;
}

static bool run(Plan *plan, const PassContext *context) {
    if (context->has_partial_vectors)
        return false;
    const double *frequency = plan_estimate_frequencies(plan, TYPICAL_LANES);
    VEC(Stretch) chosen = {0};
    for (unsigned order = 0; order < plan->blocks.count && chosen.count < MAX_VERSIONS; order++) {
        Block *block = plan->blocks.items[order];
        Stretch stretch =
            block->is_guard ? guarded_stretch(plan, block) : inner_loop_stretch(plan, block);
        if (stretch.blocks.count == 0 || !is_varying(stretch.mask) || !pays(&stretch, frequency))
            continue;
        vec_push(plan->arena, &chosen, stretch);
        order = vec_last(stretch.blocks)->order;
    }
    vec_each (stretch, chosen) {
        add_version(plan, stretch);
        settle_copies(plan);
    }
    return chosen.count > 0;
}

const Pass pass_all_on = {
    .form = FORM_LINEAR, .needs = PLAN_SHAPES, .keeps = PLAN_FLOW, .run = run};
