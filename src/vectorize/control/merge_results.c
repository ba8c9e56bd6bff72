/* Let a divergent loop's running value be its result too, instead of blending it into a second one.
 *
 *     next = select hit, sum + x, sum
 *     kept = select live, next, kept     =>     (next serves for kept)
 *
 * That is free if the value stands still in lanes that have left. In a large loop, one that does
 * not is made to, which moves the blend into its chain and saves a register. */
#include "plan/match.h"
#include "vectorize/pass/pass.h"

enum { LONGEST_SUM = 4, FEW_TRIPS = 4 };
enum { CROWDED_FOR_A_SUM = 16, CROWDED_FOR_ANY_VALUE = 40 }; /* vector instructions in the loop */

typedef struct {
    const Block *header;
    unsigned budget;
    const Block *join; /* the one that was last looked through, and by which edge */
    unsigned edge;
} Prover;

static bool is_part_of(Prover *p, const Inst *mask, const Inst *whole) {
    if (mask == whole || is_constant_equal(mask, 0))
        return true;
    if (p->budget == 0)
        return false;
    p->budget--;
    if (whole->op == OP_PHI && whole->block == p->join)
        return is_part_of(p, mask, operand(whole, p->edge));
    if (whole->op == OP_OR)
        return is_part_of(p, mask, operand(whole, 0)) || is_part_of(p, mask, operand(whole, 1));
    if (mask->op == OP_SELECT && as_logic(mask).kind == CONJUNCTION) /* an `and` may be poison */
        return is_part_of(p, operand(mask, 0), whole);
    /* Lanes only ever leave a loop. */
    if (mask->op == OP_PHI && is_header(mask->block))
        return mask == mask->block->mask && mask->block->order > p->header->order &&
               is_part_of(p, value_on_entry(mask), whole);
    bool is_part = mask->op == OP_OR || mask->op == OP_PHI;
    for (unsigned i = 0; is_part && i < mask->operands.count; i++)
        is_part = is_part_of(p, operand(mask, i), whole);
    return is_part;
}

/* Whether `value` is `start` in all lanes but those of `movers`. */
static bool stands_still(Prover *p, const Inst *value, const Inst *start, const Inst *movers) {
    if (value == start)
        return true;
    if (p->budget == 0 || !value->block || value->block->order < start->block->order ||
        (value->op == OP_PHI && value->block == start->block))
        return false;
    p->budget--;
    if (value->op == OP_SELECT)
        return stands_still(p, operand(value, 2), start, movers) &&
               (is_part_of(p, operand(value, 0), movers) ||
                stands_still(p, operand(value, 1), start, movers));
    if (value->op == OP_PHI && is_header(value->block))
        return stands_still(p, value_on_entry(value), start, movers) &&
               stands_still(p, value_from_latch(value), value, movers);
    Prover outer = *p;
    bool stands = value->op == OP_PHI;
    for (unsigned i = 0; stands && i < value->operands.count; i++) {
        if (!outer.join && value->block->region == p->header->region) {
            p->join = value->block;
            p->edge = i;
        }
        stands = stands_still(p, operand(value, i), start, movers);
    }
    p->join = outer.join;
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

/* Then a register is worth more than a short chain. So it is in a loop of very few trips, whose end
 * costs more than its chains, and is best shared by many lanes. */
static bool is_crowded(const Plan *plan, const Region *region, bool is_sum) {
    if (region->header->trips <= FEW_TRIPS)
        return true;
    unsigned vectors = 0;
    for (unsigned order = region->header->order; order <= region->latch->order; order++)
        each_inst (inst, plan->blocks.items[order])
            vectors += is_varying(inst) && inst->op != OP_PHI;
    return vectors >= (is_sum ? CROWDED_FOR_A_SUM : CROWDED_FOR_ANY_VALUE);
}

static void set_incoming(Inst *phi, const Block *from, Inst *value) {
    phi->operands.items[predecessor_index(phi->block, from)] = value;
}

/* Whether lanes that are off take the value past the loop, as with a load that is kept. */
static bool is_kept_after(const InstVec *users, const Inst *value, const Region *region) {
    for (unsigned i = 0; value->block && i < users[value->id].count; i++) {
        const Inst *user = users[value->id].items[i];
        if (user->block && !region_contains(region, user->block) &&
            (user->op == OP_PHI || (user->op == OP_SELECT && operand(user, 2) == value)))
            return true;
    }
    return false;
}

/* The result is what `running` is at the start of a lane's last trip, or at its end. */
static bool merge(Plan *plan, const InstVec *users, Inst *kept, Inst *running) {
    const Region *region = kept->block->region;
    Inst *live = region->header->mask, *blend = value_from_latch(kept),
         *next = value_from_latch(running);
    bool is_at_end = operand(blend, 1) == next;
    Prover prover = {region->header, .budget = MAX_EXPRESSION_DEPTH};
    if (!is_varying(running) || running == kept || running == live ||
        (!is_at_end && operand(blend, 1) != running))
        return false;
    if (is_kept_after(users, running, region) || is_kept_after(users, next, region))
        return false;
    if (stands_still(&prover, next, running, is_at_end ? live : value_from_latch(live))) {
        inst_replace(blend, operand(blend, 1));
    } else if (!is_crowded(plan, region, is_only_summed(users, running, blend))) {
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
           operand(blend, 2) == phi && users[phi->id].count == 1 && phi != phi->block->mask;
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

const Pass pass_merge_results = {
    .form = FORM_LINEAR, .needs = PLAN_SHAPES, .keeps = PLAN_FLOW, .run = run};
