/* A sum that is clamped in each iteration, and whose terms go both ways.
 *
 *     level = clamp(level + x, low, high)
 *
 * Here the order matters. But two such steps in a row are again a sum and a clamp, so a vector's
 * steps can be joined in pairs, in lanes wide enough that nothing wraps. */
#include "vectorize/carried/carried.h"

#include "depend/overlap.h"
#include "vectorize/analysis/ranges.h"

typedef struct {
    Inst *term, *low, *high;
    bool subtracts;
    unsigned members; /* of the chain, that make up the step */
} Clamped;

static Inst *other_operand(const Chain *chain, const Inst *sum, bool subtracts) {
    bool is_first = operand(sum, 0) == chain->start;
    Inst *term = operand(sum, is_first);
    return (is_first || (!subtracts && operand(sum, 1) == chain->start)) &&
                   !is_in_chain(chain, term)
               ? term
               : NULL;
}

static bool read_intrinsic(const Chain *chain, Inst *next, Clamped *c) {
    Range all = signed_values(type_bits(chain->plan, next->type));
    c->subtracts = is_intrinsic(next, "llvm.ssub.sat");
    c->low = plan_int(chain->plan, next->type, all.least);
    c->high = plan_int(chain->plan, next->type, all.greatest);
    c->term = other_operand(chain, next, c->subtracts);
    c->members = 1;
    return c->term;
}

/* LLVM makes a minimum unsigned once it knows that neither side is negative. */
static bool read_clamps(const Chain *chain, Inst *value, Clamped *c) {
    Plan *plan = chain->plan;
    for (; is_integer_extreme(value) && !operand(value, 1)->block; value = operand(value, 0)) {
        Inst *bound = operand(value, 1);
        Inst **side = is_intrinsic(value, "llvm.smax") ? &c->low : &c->high;
        bool is_signed =
            is_intrinsic(value, "llvm.smin") || side == &c->low ||
            (is_intrinsic(value, "llvm.umin") && range_of_integer(plan, bound).least >= 0 &&
             range_of_integer(plan, operand(value, 0)).least >= 0);
        if (*side || !is_signed)
            return false;
        *side = bound;
        c->members++;
    }
    c->subtracts = value->op == OP_SUB;
    c->term =
        value->op == OP_ADD || c->subtracts ? other_operand(chain, value, c->subtracts) : NULL;
    c->members++;
    return c->term && c->low && c->high && value->flags & NO_SIGNED_WRAP &&
           range_of_integer(plan, c->low).greatest <= range_of_integer(plan, c->high).least;
}

bool make_clamped_sum(Chain *chain) {
    Plan *plan = chain->plan;
    Inst *next = operand(chain->carry, 0);
    if (!type_is_integer(next->type) || type_bits(plan, next->type) > 32 || chain->steers_branch ||
        plan->searched.count > 0)
        return false;
    plan_keep_only(plan, PLAN_FLOW);
    Clamped c = {0};
    bool saturates = is_intrinsic(next, "llvm.sadd.sat") || is_intrinsic(next, "llvm.ssub.sat");
    if (saturates ? !read_intrinsic(chain, next, &c) : !read_clamps(chain, next, &c))
        return false;
    unsigned others = chain->members.count - 1 - c.members;
    vec_each (member, chain->members)
        others -= is_result(chain, member);
    if (others > 0)
        return false;

    LLVMValueRef first = value_before_loop(chain);
    Range totals = hull(range_of_integer(plan, c.low), range_of_integer(plan, c.high));
    totals = hull(totals, first ? range_of_integer(plan, plan_input(plan, first))
                                : signed_values(type_bits(plan, next->type)));
    Range gains = range_of_product(range_of_integer(plan, c.term), (Range){-MAX_LANES, MAX_LANES});
    LLVMTypeRef type =
        int_type(plan, is_within(range_of_sum(totals, gains), signed_values(32)) ? 32 : 64);
    Builder b = builder_before(plan, chain->carry);
    Inst *term = build_resize(&b, c.term, type);
    if (c.subtracts)
        term = build_binary(&b, OP_SUB, plan_int(plan, type, 0), term);
    build_inst(&b, OP_CLAMPED_FOLD, NULL, term, build_resize(&b, c.low, type),
               build_resize(&b, c.high, type))
        ->detail = chain->index;
    drop_last_values(chain);
    inst_remove(chain->carry);
    carried_of(chain)->kind = CARRIED_SCALAR;
    return true;
}
