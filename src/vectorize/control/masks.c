/* Work out which lanes are on in each block, and make its instructions respect that.
 *
 * A block shares the mask of an earlier one wherever the same lanes are sure to reach both. The
 * others are roots, and compute one: after a divergent branch, the old mask and the condition; at a
 * join, the union of what arrives; in a divergent loop, the lanes that came round again.
 *
 * A root may have no lane on. It then gets a guard, a branch around all that it owns, if that
 * holds scalar work which must not run for nobody, or enough work to be worth skipping. */
#include "vectorize/analysis/work.h"
#include "vectorize/pass/pass.h"

/* Skipping fewer simple instructions than this saves less than the test costs. */
enum { WORTH_A_GUARD = HEAVY_WORK };
enum { LONGEST_EXCLUSION = 64 }; /* in blocks */

typedef struct {
    Block *root;         /* whose mask it has */
    bool may_be_empty;   /* of a root */
    bool needs_a_lane;   /* of a root */
    unsigned work;       /* in it and all that it owns */
    unsigned reach;      /* the furthest block that those branch to */
    bool has_divergence; /* among them */
} Facts;

typedef struct {
    Plan *plan;
    Facts *facts; /* by id */
} Masker;

static unsigned max_of(unsigned a, unsigned b) {
    return a > b ? a : b;
}

static Facts own_facts(const Plan *plan, const Block *block) {
    Facts facts = {.has_divergence = has_divergent_branch(block)};
    for (unsigned i = 0; i < successor_count(block); i++)
        facts.reach = max_of(facts.reach, block->successors[i]->order);
    each_inst (inst, block)
        facts.work += work_of(plan, inst);
    return facts;
}

static void absorb(Facts *owner, const Facts *owned) {
    owner->work += owned->work;
    owner->reach = max_of(owner->reach, owned->reach);
    owner->has_divergence |= owned->has_divergence;
}

static void summarize_owned_blocks(Masker *masker) {
    vec_each (block, masker->plan->blocks)
        masker->facts[block->id] = own_facts(masker->plan, block);
    vec_each_reversed (block, masker->plan->blocks)
        if (block != masker->plan->entry)
            absorb(&masker->facts[block->owner->id], &masker->facts[block->id]);
}

/* `between` sums up the blocks from the owner to this one. */
static Block *block_with_same_lanes(Block *block, const Facts *between) {
    Region *left = outermost_region_left(block->owner, block);
    if (left && is_divergent(left) && !block->is_joint_exit)
        return left->preheader;
    if (is_header(block))
        return is_divergent(block->region) ? NULL : block->region->preheader;
    if (block->predecessors.count == 1)
        return has_divergent_branch(block->dominator) ? NULL : block->dominator;
    if (between->reach > block->order && between->has_divergence)
        return NULL;
    return left ? left->preheader : block->owner;
}

static Inst *mask_or_true(Plan *plan, const Block *block) {
    return block->mask ?: plan_bool(plan, true);
}

/* Whether a block's branch is `if (value == constant)`. */
static bool tests_case(const Block *block, const Inst **value, int64_t *constant) {
    const Inst *test = block->condition;
    if (!test || test->op != OP_ICMP || test->detail != LLVMIntEQ)
        return false;
    *value = operand(test, 0);
    return is_constant(operand(test, 1), constant);
}

/* A lane that matches one case of a switch has failed the earlier ones, so those need not be part
 * of its mask. LLVM would find that out too, in most of the time that it takes over the loop. */
static const Block *first_case_of_switch(const Block *block) {
    enum { MAX_CASES = 256 };
    const Inst *value, *earlier_value;
    int64_t constant, earlier_constant;
    if (!tests_case(block, &value, &constant))
        return block;
    for (unsigned i = 0; i < MAX_CASES && block->predecessors.count == 1; i++) {
        const Block *earlier = block->dominator;
        if (earlier->successors[1] != block || earlier->region != block->region ||
            !tests_case(earlier, &earlier_value, &earlier_constant) || earlier_value != value ||
            earlier_constant == constant)
            break;
        block = earlier;
    }
    return block;
}

static Inst *build_root_mask(Builder *b, Block *block) {
    Plan *plan = b->plan;
    if (block->predecessors.count == 1) {
        Block *from = block->dominator;
        if (from->successors[0] == block)
            return build_mask_and(b, mask_or_true(plan, first_case_of_switch(from)),
                                  from->condition);
        return build_mask_and(b, mask_or_true(plan, from), build_not(b, from->condition));
    }
    return build_read(b, plan_new_variable(plan, int_type(plan, 1), true));
}

static void find_masks(Masker *masker, bool has_partial_vectors) {
    Plan *plan = masker->plan;
    Facts *between = NEW_ARRAY(plan->arena, Facts, plan->block_count);
    vec_each (block, plan->blocks) {
        Facts *facts = &masker->facts[block->id];
        between[block->id] = own_facts(masker->plan, block);
        Builder b = builder_at_start(plan, block);
        facts->root = block;
        if (block == plan->entry) {
            if (has_partial_vectors)
                block->mask = build_inst(&b, OP_ACTIVE, int_type(plan, 1), NULL, NULL, NULL);
            continue;
        }

        Block *twin = block_with_same_lanes(block, &between[block->owner->id]);
        absorb(&between[block->owner->id], facts);
        block->mask = twin ? twin->mask : build_root_mask(&b, block);
        facts->root = twin ? masker->facts[twin->id].root : block;
        facts->may_be_empty = !twin && !is_header(block);
    }
}

static bool passes_by(const Block *from, unsigned side, const Block *join) {
    return side < successor_count(from) && from->successors[side]->order > join->order;
}

/* As after `if (a && b && c) break`, where many edges arrive and one does not. */
static bool is_easier_by_exclusion(const Plan *plan, const Block *join) {
    unsigned passing = 0;
    if (is_header(join) || join->order - join->owner->order > LONGEST_EXCLUSION)
        return false;
    for (unsigned order = join->owner->order; order < join->order; order++) {
        const Block *from = plan->blocks.items[order];
        if (from->region != join->region || is_latch(from))
            return false;
        passing += passes_by(from, 0, join) + passes_by(from, 1, join);
    }
    return passing + 1 < join->predecessors.count;
}

static void write_remaining_lanes(Plan *plan, Block *join) {
    unsigned variable = (unsigned)join->mask->detail;
    Builder b = builder_at_end(plan, join->owner);
    build_write(&b, variable, mask_or_true(plan, join->owner), ALL_LANES);
    for (unsigned order = join->owner->order; order < join->order; order++) {
        Block *from = plan->blocks.items[order];
        b = builder_at_end(plan, from);
        for (unsigned side = 0; side < 2; side++) {
            if (!passes_by(from, side, join))
                continue;
            Inst *lanes = mask_or_true(plan, from);
            if (from->condition)
                lanes = build_mask_and(&b, lanes,
                                       side ? build_not(&b, from->condition) : from->condition);
            build_write(&b, variable,
                        build_mask_and(&b, build_read(&b, variable), build_not(&b, lanes)),
                        ALL_LANES);
        }
    }
}

/* Fills the variable that a join or a divergent header reads its mask from. */
static void write_arriving_lanes(Plan *plan, Block *block) {
    unsigned variable = (unsigned)block->mask->detail;
    if (!is_header(block)) {
        Region *left = outermost_region_left(block->owner, block);
        Builder b = builder_at_end(plan, left ? left->preheader : block->owner);
        build_write(&b, variable, plan_bool(plan, false), ALL_LANES);
    }
    vec_each (from, block->predecessors) {
        Builder b = builder_at_end(plan, from);
        Inst *lanes = mask_or_true(plan, from);
        if (!is_header(block))
            lanes = build_binary(&b, OP_OR, build_read(&b, variable), lanes);
        build_write(&b, variable, lanes, ALL_LANES);
    }
}

static void blend_write(Plan *plan, Inst *write, Inst *mask) {
    Builder b = builder_before(plan, write);
    unsigned variable = (unsigned)write->detail;
    Inst *writes = plan->variables.items[variable].is_varying ? mask : build_any(&b, mask);
    write->operands.items[0] =
        build_select(&b, writes, operand(write, 0), build_read(&b, variable));
}

static bool can_trap(const Inst *division) {
    int64_t divisor;
    return !is_constant(operand(division, 1), &divisor) || divisor == 0 || divisor == -1;
}

/* Dividing by one avoids both traps, x / 0 and INT_MIN / -1. */
static void guard_divisor(Plan *plan, Inst *division, Inst *mask) {
    Builder b = builder_before(plan, division);
    division->operands.items[1] =
        build_select(&b, mask, operand(division, 1), plan_int(plan, division->type, 1));
}

/* A private array has room for every lane, so all of them can be loaded and blended. Where each has
 * an index of its own, those that are off use the margin. */
static bool unmask_own_memory(Plan *plan, Inst *access, Inst *mask) {
    if (!(access->flags & OWN_MEMORY))
        return false;
    if (access->access.kind == ACCESS_INDEXED && operand(access, 0)->op == OP_PRIVATE &&
        access->access.scale > 0 && access->access.scale <= PRIVATE_MARGIN / 8) {
        Builder b = builder_before(plan, access);
        Inst *index = operand(access, 1);
        access->operands.items[1] = build_select(&b, mask, index, plan_int(plan, index->type, -8));
        return true;
    }
    if (access->access.kind != ACCESS_STRIDED)
        return false;
    if (access->op == OP_STORE) {
        Builder b = builder_before(plan, access);
        Inst *old = build_load(&b, accessed_type(access), operand(access, 0), 0);
        old->access = access->access;
        old->flags = access->flags;
        vec_last(access->operands) = build_select(&b, mask, stored_value(access), old);
    }
    return true;
}

/* To the nearest divergent loop. */
static Inst *mask_on_entry(const Block *block) {
    for (const Region *region = block->region; region; region = region->parent)
        if (is_divergent(region))
            return region->preheader->mask;
    return block->mask;
}

/* Returns whether the instruction must not run when no lane is on. */
static bool apply_mask(Plan *plan, Inst *inst, Inst *mask) {
    if (inst->flags & ALL_LANES)
        return false;
    if (inst->op == OP_WRITE) {
        blend_write(plan, inst, mask);
        return false;
    }
    if (inst->flags & ACTIVE_LANES) {
        Builder b = builder_before(plan, inst);
        inst->operands.items[0] = build_mask_and(&b, mask, operand(inst, 0));
    }
    if (op_is(inst->op, DIVIDES) && can_trap(inst)) {
        if (!is_uniform(inst))
            guard_divisor(plan, inst, mask);
        return is_uniform(inst);
    }
    if (!op_is(inst->op, MASKED))
        return false;
    if (is_access(inst) && unmask_own_memory(plan, inst, mask))
        return true;
    if (is_uniform(inst) && (inst->op == OP_LOAD || inst->op == OP_CALL))
        return true;
    inst->mask = inst->flags & REREAD ? mask_on_entry(inst->block) : mask;
    return is_uniform(inst) || inst->op == OP_CALL || inst->op == OP_SERIAL ||
           (inst->op == OP_LOAD &&
            (inst->access.kind == ACCESS_INDEXED || inst->flags & FEW_LANES));
}

static void apply_masks(Masker *masker, Block *block) {
    Plan *plan = masker->plan;
    Facts *root = &masker->facts[masker->facts[block->id].root->id];
    each_inst (inst, block)
        root->needs_a_lane |= apply_mask(plan, inst, block->mask);

    /* A loop that no lane runs might never end. */
    root->needs_a_lane |= block->successors[0] && is_header(block->successors[0]);
    if (block->condition && is_uniform(block->condition) && root->may_be_empty) {
        Builder b = builder_at_end(plan, block);
        block->condition =
            build_inst(&b, OP_FREEZE, block->condition->type, block->condition, NULL, NULL);
    }
}

static double chance_of_a_lane(const Block *root) {
    const Block *from = root->dominator;
    if (root->predecessors.count > 1)
        return 0.5;
    return from->successors[0] == root ? from->probability : 1 - from->probability;
}

/* With no lane on, this guard skips its work anyway, so that is no reason for one further out. */
static void discount_guarded_work(Masker *masker, const Block *guard) {
    unsigned saved = masker->facts[guard->id].work;
    for (const Block *block = guard; block != masker->plan->entry; block = block->owner)
        masker->facts[block->owner->id].work -= saved;
}

static void add_guard(Masker *masker, Block *root) {
    const Facts *facts = &masker->facts[root->id];
    if (!facts->may_be_empty)
        return;
    double chance = chance_of_a_lane(root);
    bool pays = facts->work >= (chance < 0.02 ? 2 : WORTH_A_GUARD) && chance < 0.98;
    if (!facts->needs_a_lane && !pays)
        return;
    Inst *rest = root->mask->block == root ? root->mask->next : root->first;
    block_jump(masker->plan, root, split_block(masker->plan, root, rest));
    root->is_guard = true;
    root->probability = chance;
    if (!facts->needs_a_lane)
        discount_guarded_work(masker, root);
}

static bool run(Plan *plan, const PassContext *context) {
    Masker masker = {plan, NEW_ARRAY(plan->arena, Facts, plan->block_count)};
    summarize_owned_blocks(&masker);
    find_masks(&masker, context->has_partial_vectors);

    vec_each (block, plan->blocks)
        if (block->mask)
            apply_masks(&masker, block);
    vec_each (block, plan->blocks)
        if (masker.facts[block->id].root == block && block->predecessors.count > 1)
            (is_easier_by_exclusion(plan, block) ? write_remaining_lanes
                                                 : write_arriving_lanes)(plan, block);
    /* Last block first, so that each root still sees the branch that leads to it. */
    for (unsigned i = plan->blocks.count; i-- > 0;)
        add_guard(&masker, plan->blocks.items[i]);
    return true;
}

const Pass pass_masks = {
    .form = FORM_VARIABLES,
    .after = EXITS_UNIFIED,
    .before = MASKS_MADE,
    .reaches = MASKS_MADE,
    .needs = PLAN_SHAPES,
    .keeps = PLAN_SHAPES,
    .run = run,
};
