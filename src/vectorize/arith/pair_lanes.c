/* Widen 32-bit lanes in place, where they all end up narrow again.
 *
 *     high = trunc ((zext a * zext b) >> 32)
 *
 * Between the extensions and the truncations the order of the lanes does not matter. With the even
 * ones in one register and the odd ones in another, none has to cross to the other half of its
 * register. The casts are only marked here, since that suits only layouts of whole registers. */
#include "vectorize/analysis/ranges.h"
#include "vectorize/pass/pass.h"

static bool is_wide_vector(const Plan *plan, const Inst *inst) {
    return is_varying(inst) && inst->type == int_type(plan, 64);
}

/* A sign is cheap to extend in place only for a multiplication, which does it itself. */
static bool is_way_in(const Plan *plan, const Inst *value, const Inst *user) {
    return (value->op == OP_ZEXT || (value->op == OP_SEXT && user->op == OP_MUL)) &&
           is_varying(value) && operand(value, 0)->type == int_type(plan, 32) &&
           user->op != OP_TRUNC;
}

static bool is_way_out(const Plan *plan, const Inst *inst) {
    return inst->op == OP_TRUNC && inst->type == int_type(plan, 32);
}

typedef struct {
    InstVec members;
    const Inst **seed_of; /* by id, for all webs */
} Web;

/* False for one that has spoiled an earlier web. */
static bool add_member(Plan *plan, Web *web, Inst *inst) {
    if (!web->seed_of[inst->id]) {
        vec_push(plan->arena, &web->members, inst);
        web->seed_of[inst->id] = web->members.items[0];
    }
    return web->seed_of[inst->id] == web->members.items[0];
}

/* Finds all that 64-bit vectors connect to `seed`. Returns whether any order of lanes will do. */
static bool find_web(Plan *plan, const InstVec *users, Inst *seed, Web *web) {
    bool is_closed = add_member(plan, web, seed);
    vec_each (inst, web->members) {
        if (!is_way_out(plan, inst) &&
            (!is_wide_vector(plan, inst) || (!op_is(inst->op, BINARY) && inst->op != OP_PHI))) {
            is_closed = false;
            continue;
        }
        vec_each (value, inst->operands)
            if (!is_uniform(value) && !is_way_in(plan, value, inst))
                is_closed &= add_member(plan, web, value);
        for (unsigned i = 0; !is_way_out(plan, inst) && i < users[inst->id].count; i++)
            is_closed &= add_member(plan, web, users[inst->id].items[i]);
    }
    return is_closed;
}

/* An extension may have users in other webs, so each gets its own. Equal ones are merged later. */
static void mark_casts(Plan *plan, InstVec web) {
    vec_each (inst, web) {
        inst->flags |= is_way_out(plan, inst) ? PAIRED_LANES : 0;
        vec_each (value, inst->operands) {
            if (!is_way_in(plan, value, inst))
                continue;
            Builder b = builder_after(plan, value);
            inst->operands.items[value_index] = build_copy(&b, value);
            inst->operands.items[value_index]->flags |= PAIRED_LANES;
        }
    }
}

/* Shorts are multiplied in 32 bits and then widened (see cheapen.c), which is no single step. */
static bool has_narrow_factors(Plan *plan, const Inst *product) {
    Range both = hull(range_of_integer(plan, operand(product, 0)),
                      range_of_integer(plan, operand(product, 1)));
    return (is_within(both, unsigned_values(32)) || is_within(both, signed_values(32))) &&
           !is_within(both, signed_values(16));
}

static bool run(Plan *plan, const PassContext *context) {
    (void)context;
    InstVec insts = plan_list_insts(plan), products = {0};
    vec_each (inst, insts)
        if (inst->op == OP_MUL && is_wide_vector(plan, inst))
            vec_push(plan->arena, &products, inst);
    if (products.count == 0 || LLVMByteOrder(plan->layout) != LLVMLittleEndian ||
        !plan->machine.is_x86)
        return false;
    const InstVec *users = plan_find_users(plan->arena, plan);
    const Inst **seed_of = NEW_ARRAY(plan->arena, const Inst *, plan->inst_count);
    vec_each (product, products)
        if (has_narrow_factors(plan, product))
            product->flags |= NARROW_FACTORS;
    vec_each (product, products) {
        Web web = {.seed_of = seed_of};
        if (!seed_of[product->id] && find_web(plan, users, product, &web))
            mark_casts(plan, web.members);
    }
    return true;
}

const Pass pass_pair_lanes = {
    .form = FORM_LINEAR,
    .reaches = LANES_PAIRED,
    .needs = PLAN_SHAPES,
    .keeps = PLAN_FLOW,
    .run = run,
};
