/* Start a descent in scalars, for as long as all lanes would take the same steps.
 *
 *                                            loop {
 *                                              c = x[i] < load key[node]      (one load)
 *     loop {                                   if (lanes disagree, or it ends) break
 *       c = x[i] < gather key[node]    =>      node = any(c) ? left : right
 *       node = c ? left : right              }
 *     }                                      loop { as before, from that node }
 *
 * Binary searches and walks down trees start at one place, and neighbouring iterations often stay
 * together for most of the way. The trip that parts them is repeated, so it must have no effects.
 */
#include "vectorize/pass/pass.h"

enum { MAX_STATE = 8, LONGEST_TRIP = 64 };
static const double TRIPS_TOGETHER = 2;

/* A loop of one block, as it would be if all lanes agreed on `vote`. */
typedef struct {
    Block *preheader, *body;
    Inst *vote;
    bool stays_if_true;
} Descent;

static bool is_repeatable(const Inst *inst) {
    return inst->op == OP_LOAD ? !(inst->flags & OWN_MEMORY)
                               : op_is(inst->op, PURE) && inst->op != OP_ESCAPE;
}

static bool differs(const Descent *descent, const Map *differing, const Inst *value) {
    return value->block == descent->body ? map_get(differing, value) != NULL : !is_uniform(value);
}

/* Whether one condition is all that parts the lanes, and agreeing on it would save a gather. */
static bool find_vote(Plan *plan, Descent *descent) {
    Map differing = {0};
    unsigned length = 0, state = 0;
    bool saves_gather = false;
    each_inst (inst, descent->body) {
        if (inst->op == OP_PHI) {
            if (!is_uniform(value_on_entry(inst)) || ++state > MAX_STATE)
                return false;
            continue;
        }
        if (!is_repeatable(inst) || ++length > LONGEST_TRIP)
            return false;
        bool is_differing = inst->op == OP_LANE;
        vec_each (value, inst->operands)
            is_differing |= differs(descent, &differing, value);
        saves_gather |= inst->op == OP_LOAD && is_varying(inst) && !is_differing;
        if (is_differing && type_is_bool(inst->type) && !descent->vote)
            descent->vote = inst;
        else if (is_differing)
            map_put(plan->arena, &differing, inst, inst);
    }
    each_phi (phi, descent->body)
        if (differs(descent, &differing, value_from_latch(phi)))
            return false;
    return descent->vote && saves_gather && !differs(descent, &differing, descent->body->condition);
}

static bool find_descent(Plan *plan, const Region *region, Descent *descent) {
    Block *body = region->header;
    *descent = (Descent){region->preheader, body, NULL, body->successors[0] == region->latch};
    return region->latch->order == body->order + 1 && !region->latch->first && body->condition &&
           region->exits.count == 1 && find_vote(plan, descent);
}

typedef struct {
    Builder b;
    const Descent *descent;
    Map copies;
    Inst *lanes_part;
} Copier;

static Inst *build_any_active(Builder *b, Inst *condition) {
    Inst *any = build_inst(b, OP_ANY, condition->type, condition, NULL, NULL);
    any->flags |= ACTIVE_LANES;
    return any;
}

/* If the lanes disagree, all that follows the vote is still what one of them computes. */
static Inst *build_outcome(Copier *c, Inst *vote) {
    Inst *frozen = build_inst(&c->b, OP_FREEZE, vote->type, vote, NULL, NULL);
    Inst *some_hold = build_any_active(&c->b, frozen);
    Inst *some_fail = build_any_active(&c->b, build_not(&c->b, frozen));
    c->lanes_part = build_binary(&c->b, OP_AND, some_hold, some_fail);
    return some_hold;
}

static Inst *copy_of(Copier *c, Inst *value) {
    Inst *copy = value->block == c->descent->body ? map_get(&c->copies, value) : value;
    if (copy)
        return copy;
    InstVec operands = {0};
    for (unsigned i = 0; i < value->operands.count; i++)
        vec_push(c->b.plan->arena, &operands, copy_of(c, operand(value, i)));
    copy = build_copy(&c->b, value);
    copy->operands = operands;
    copy->is_original = false;
    copy = value == c->descent->vote ? build_outcome(c, copy) : copy;
    map_put(c->b.plan->arena, &c->copies, value, copy);
    return copy;
}

static void add_scalar_start(Plan *plan, const Descent *descent) {
    Block *before = descent->preheader, *after = split_block(plan, before, NULL);
    Block *header = block_new(plan, before), *latch = block_new(plan, before);
    header->origin = latch->origin = NULL;
    header->trips = TRIPS_TOGETHER;
    block_jump(plan, before, header);
    block_jump(plan, latch, header);

    Copier c = {builder_at_end(plan, header), descent, .lanes_part = plan_bool(plan, false)};
    unsigned entry = predecessor_index(descent->body, after);
    each_phi (phi, descent->body)
        map_put(plan->arena, &c.copies, phi, build_phi(plan, header, phi->type));
    each_phi (phi, descent->body) {
        Inst *shared = map_get(&c.copies, phi), *next = copy_of(&c, operand(phi, !entry));
        vec_push(plan->arena, &shared->operands, operand(phi, entry));
        vec_push(plan->arena, &shared->operands, next);
        phi->operands.items[entry] = shared;
        phi->is_original = false;
    }
    Inst *test = copy_of(&c, descent->body->condition);
    Inst *ends = descent->stays_if_true ? build_not(&c.b, test) : test;
    block_branch(plan, header, build_binary(&c.b, OP_OR, c.lanes_part, ends), after, latch);
}

static bool run(Plan *plan, const PassContext *context) {
    if (context->phase != PHASE_WHOLE)
        return false;
    VEC(Descent) descents = {0};
    Descent found;
    vec_each (region, plan->regions)
        if (find_descent(plan, region, &found))
            vec_push(plan->arena, &descents, found);
    vec_each (descent, descents)
        add_scalar_start(plan, &descent);
    return descents.count > 0;
}

const Pass pass_lockstep = {
    .form = FORM_SCALAR,
    .after = ARRAYS_PRIVATIZED,
    .before = ADDRESSES_SPLIT,
    .needs = PLAN_SHAPES,
    .run = run,
};
