/* Let a divergent loop's running value be its result too, instead of blending it into a second one.
 *
 *     next = select hit, sum + x, sum
 *     kept = select live, next, kept     =>     (next serves for kept)
 *
 * That is free if the value stands still in lanes that have left. A sum that does not is made to,
 * which moves the blend and saves a register. Anything else would only get a longer chain. */
#include "vectorize/passes.h"

enum { MAX_STEPS = 64, LONGEST_SUM = 4, SMALLEST_CROWDED_LOOP = 16 };

static bool is_part_of(const Inst *mask, const Inst *whole, unsigned *budget) {
    if (mask == whole || is_constant_equal(mask, 0))
        return true;
    if (*budget == 0)
        return false;
    --*budget;
    if (mask->op == OP_SELECT && is_constant_equal(operand(mask, 2), 0))
        return is_part_of(operand(mask, 0), whole, budget);
    /* Lanes only ever leave a loop. */
    if (mask->op == OP_PHI && is_header(mask->block))
        return mask == mask->block->mask && mask->block->order > whole->block->order &&
               is_part_of(value_on_entry(mask), whole, budget);
    bool is_part = mask->op == OP_OR || mask->op == OP_PHI;
    for (unsigned i = 0; is_part && i < mask->operands.count; i++)
        is_part = is_part_of(operand(mask, i), whole, budget);
    return is_part;
}

/* Whether `value` is `start` in all lanes but the live ones. */
static bool stands_still(const Inst *value, const Inst *start, const Inst *live, unsigned *budget) {
    if (value == start)
        return true;
    if (*budget == 0 || !value->block ||
        value->block->order <= start->block->order - (value->op != OP_PHI))
        return false;
    --*budget;
    if (value->op == OP_SELECT)
        return stands_still(operand(value, 2), start, live, budget) &&
               (is_part_of(operand(value, 0), live, budget) ||
                stands_still(operand(value, 1), start, live, budget));
    if (value->op == OP_PHI && is_header(value->block))
        return stands_still(value_on_entry(value), start, live, budget) &&
               stands_still(value_from_latch(value), value, live, budget);
    bool stands = value->op == OP_PHI;
    for (unsigned i = 0; stands && i < value->operands.count; i++)
        stands = stands_still(operand(value, i), start, live, budget);
    return stands;
}

/* Whether the loop does nothing with a value but add to it, and keep it in `blend`. */
static bool is_only_summed(const InstVec *users, const Inst *phi, const Inst *blend) {
    const Inst *value = phi;
    for (unsigned length = 0; length <= LONGEST_SUM; length++) {
        const Inst *next = NULL;
        vec_each (user, users[value->id]) {
            if (user == blend || !user->block || !region_contains(phi->block->region, user->block))
                continue;
            if (next)
                return false;
            next = user;
        }
        if (!next || next == phi)
            return next == phi;
        if (next->op != OP_FADD && next->op != OP_FSUB && next->op != OP_ADD &&
            next->op != OP_SUB && !is_intrinsic(next, "llvm.fmuladd"))
            return false;
        value = next;
    }
    return false;
}

static bool is_crowded(const Plan *plan, const Region *region) {
    unsigned vectors = 0;
    for (unsigned order = region->header->order; order <= region->latch->order; order++)
        each_inst (inst, plan->blocks.items[order])
            vectors += is_varying(inst) && inst->op != OP_PHI;
    return vectors >= SMALLEST_CROWDED_LOOP;
}

static void set_incoming(Inst *phi, const Block *from, Inst *value) {
    phi->operands.items[predecessor_index(phi->block, from)] = value;
}

/* The result is what `running` is at the start of a lane's last trip, or at its end. */
static bool merge(Plan *plan, const InstVec *users, Inst *kept, Inst *running) {
    const Region *region = kept->block->region;
    Inst *live = region->header->mask, *blend = value_from_latch(kept),
         *next = value_from_latch(running);
    bool is_at_end = operand(blend, 1) == next;
    unsigned budget = MAX_STEPS;
    if (!is_varying(running) || running == kept || (!is_at_end && operand(blend, 1) != running))
        return false;
    if (is_at_end && stands_still(next, running, live, &budget)) {
        inst_replace(blend, next);
    } else if (!is_crowded(plan, region) || !is_only_summed(users, running, blend)) {
        return false;
    } else if (is_at_end) {
        blend->operands.items[2] = running;
        set_incoming(running, region->latch, blend);
    } else {
        Builder b = builder_at_end(plan, region->latch);
        set_incoming(running, region->latch,
                     build_select(&b, value_from_latch(live), next, running));
        inst_replace(blend, running);
    }
    Builder b = builder_at_end(plan, region->preheader);
    set_incoming(
        running, region->preheader,
        build_select(&b, value_on_entry(live), value_on_entry(running), value_on_entry(kept)));
    return true;
}

static bool is_result(const InstVec *users, const Inst *phi) {
    const Inst *blend = value_from_latch(phi);
    return blend->op == OP_SELECT && operand(blend, 0) == phi->block->mask &&
           operand(blend, 2) == phi && users[phi->id].count == 1 && !type_is_bool(phi->type);
}

static bool run(Plan *plan, const PassContext *context) {
    (void)context;
    const InstVec *users = plan_find_users(plan->arena, plan);
    Map is_taken = {0};
    vec_each (region, plan->regions) {
        const Inst *live = region->header->mask;
        if (!is_divergent(region) || !live || live->op != OP_PHI || live->block != region->header)
            continue;
        each_phi (kept, region->header) {
            each_phi (running, region->header) {
                if (map_get(&is_taken, kept) || !is_result(users, kept))
                    break;
                if (map_get(&is_taken, running) || !merge(plan, users, kept, running))
                    continue;
                map_put(plan->arena, &is_taken, kept, kept);
                map_put(plan->arena, &is_taken, running, running);
            }
        }
    }
    return is_taken.count > 0;
}

const Pass pass_merge_results = {.name = "merge-results", .needs_shapes = true, .run = run};
