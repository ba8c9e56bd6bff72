/* Replace phis and escapes by variables, so that edges can move freely.
 *
 *     a:    jump join                        a:    write v, x
 *     b:    jump join                 =>     b:    write v, y
 *     join: z = phi x from a, y from b       join: z = read v
 *
 * Later each write becomes a blend under its block's mask, and SSA is rebuilt once. A write of
 * poison marks where a variable's life starts, so that the first blend folds away. */
#include "plan/cleanup.h"
#include "vectorize/pass/pass.h"

static unsigned start_variable(Plan *plan, const Inst *value, Block *birthplace, Inst *initial) {
    unsigned variable = plan_new_variable(plan, value->type, is_varying(value));
    Builder b = builder_at_end(plan, birthplace);
    build_write(&b, variable, initial ?: plan_poison(plan, value->type), ALL_LANES);
    return variable;
}

static void replace_by_read(Plan *plan, Inst *inst, unsigned variable) {
    Builder b = builder_before(plan, inst);
    Inst *read = build_read(&b, variable);
    read->shape = inst->shape;
    inst_replace(inst, read);
}

typedef struct {
    const Region *left;
    unsigned variable;
} Escaped;

static void demote_escape(Plan *plan, Map *escaped, Inst *escape) {
    Inst *value = operand(escape, 0);
    Region *left = value->block ? outermost_region_left(value->block, escape->block) : NULL;
    if (!left) {
        inst_replace(escape, value);
        return;
    }
    Escaped *known = map_get(escaped, value);
    if (!known || known->left != left) {
        known = NEW(plan->arena, Escaped);
        *known = (Escaped){left, start_variable(plan, escape, left->preheader, NULL)};
        map_put(plan->arena, escaped, value, known);
        vec_each (exit, value->block->region->exits) {
            Builder b = builder_at_start(plan, exit);
            if (dominates(value->block, exit))
                build_write(&b, known->variable, value, 0);
        }
    }
    replace_by_read(plan, escape, known->variable);
}

/* A value that reaches a join, and the block where it is written. */
typedef struct {
    Inst *value;
    Block *from;
} Arrival;

typedef VEC(Arrival) Arrivals;

static bool leads_straight_to(const Block *block, const Block *later) {
    while (later != block && later->predecessors.count == 1 && !later->dominator->condition)
        later = later->dominator;
    return later == block;
}

/* A phi that only feeds the next one shares its variable, so nested conditions blend once. */
static void collect_arrivals(Plan *plan, const InstVec *users, Inst *phi, Arrivals *arrivals) {
    vec_each (from, phi->block->predecessors) {
        Inst *value = operand(phi, from_index);
        bool is_absorbed =
            value->op == OP_PHI && !is_header(phi->block) && !is_header(value->block) &&
            users[value->id].count == 1 && !value->block->condition && !type_is_bool(value->type) &&
            leads_straight_to(value->block, from) && value->shape.kind == phi->shape.kind;
        if (!is_absorbed) {
            vec_push(plan->arena, arrivals, (Arrival){value, from});
            continue;
        }
        collect_arrivals(plan, users, value, arrivals);
        inst_remove(value);
    }
}

/* A value that the variable can start with, in place of the writes of it. That will not do if a
 * loop's exit writes too, since lanes that stay in the loop must overwrite what it wrote. */
static Inst *find_default(Arrivals arrivals, const Block *birthplace) {
    Inst *found = NULL;
    vec_each (arrival, arrivals) {
        if (!region_contains(arrival.from->dominator->region, arrival.from))
            return NULL;
        const Block *home = arrival.value->block;
        bool is_ready =
            !home || (dominates(home, birthplace) && region_contains(home->region, birthplace));
        /* A value that was there before is likelier than a constant to arrive several times. */
        if (is_ready && !is_poison(arrival.value) && (!found || (home && !found->block)))
            found = arrival.value;
    }
    return found;
}

/* Whether all lanes come by the same edge, and from no loop that some have left earlier. */
static bool arrive_together(const Block *join, Arrivals arrivals) {
    if (join->is_divergent_join || arrivals.count != join->predecessors.count)
        return false;
    vec_each (arrival, arrivals)
        if (!region_contains(arrival.from->dominator->region, arrival.from))
            return false;
    return true;
}

/* A header's phi needs no blend: what it holds for lanes that have left is never used. Nor does one
 * at which lanes arrive together. */
static void demote_phi(Plan *plan, const InstVec *users, Inst *phi) {
    Block *block = phi->block;
    Region *left = outermost_region_left(block->owner, block);
    Block *birthplace = left ? left->preheader : block->owner;
    Arrivals arrivals = {0};
    collect_arrivals(plan, users, phi, &arrivals);
    bool blends = !is_header(block) && !arrive_together(block, arrivals);
    Inst *initial = blends && is_varying(phi) ? find_default(arrivals, birthplace) : NULL;

    unsigned variable = start_variable(plan, phi, birthplace, initial);
    vec_each (arrival, arrivals) {
        Builder b = builder_at_end(plan, arrival.from);
        if (arrival.value != initial)
            build_write(&b, variable, arrival.value, blends ? 0 : ALL_LANES);
    }
    replace_by_read(plan, phi, variable);
}

static bool demote(Plan *plan, const PassContext *context) {
    (void)context;
    Map escaped = {0};
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            if (inst->op == OP_ESCAPE)
                demote_escape(plan, &escaped, inst);
    /* Later joins first, since they may absorb earlier ones. */
    const InstVec *users = plan_find_users(plan->arena, plan);
    vec_each_reversed (block, plan->blocks)
        each_inst (inst, block)
            if (inst->op == OP_PHI)
                demote_phi(plan, users, inst);
    plan->form = FORM_VARIABLES;
    return true;
}

const Pass pass_demote_phis = {
    .form = FORM_SCALAR,
    .after = ADDRESSES_SPLIT,
    .needs = PLAN_SHAPES,
    .keeps = PLAN_FLOW | PLAN_SHAPES,
    .run = demote,
};

static bool promote(Plan *plan, const PassContext *context) {
    (void)context;
    plan_promote_variables(plan);
    plan->form = FORM_LINEAR;
    return true;
}

const Pass pass_promote = {
    .form = FORM_VARIABLES, .after = BRANCHES_REMOVED, .keeps = PLAN_FLOW, .run = promote};
