/* Keep idle lanes out of the subnormal numbers, on which some processors are a hundred times
 * slower.
 *
 *     loop { v = v * x }     =>     loop { v = on ? v * x : 0 }
 *
 * A lane that has left a loop, or never entered it, goes on computing. Only a value that is scaled
 * in each trip, with nothing added to hold it up, can dwindle; and zero stays zero. */
#include "plan/builder.h"
#include "vectorize/pass/pass.h"

enum { MAX_TRACED = 32 }; /* values of one loop, which keeps this linear */

/* How a value follows one that an idle lane carries round the loop. */
typedef enum {
    HELD_UP,  /* it does not go to zero with it */
    VANISHES, /* it may be zero or dwindle too, for reasons of its own */
    FOLLOWS,  /* it is that value, plus or minus others that vanish */
    SCALED,
} Trend;

static Trend trend_of_sum(Trend a, Trend b) {
    return a == HELD_UP || b == HELD_UP ? HELD_UP : a > b ? a : b;
}

static Trend trend_of_product(Trend a, Trend b) {
    return a >= FOLLOWS || b >= FOLLOWS ? SCALED : a > b ? a : b;
}

static Trend trend_of(const Inst *inst, const Trend *trends) {
    Trend of[3] = {HELD_UP}, strongest = HELD_UP;
    vec_each (value, inst->operands) {
        strongest = trends[value->id] > strongest ? trends[value->id] : strongest;
        if (value_index < COUNT_OF(of))
            of[value_index] = trends[value->id];
    }
    if (is_intrinsic(inst, "llvm.fmuladd") || is_intrinsic(inst, "llvm.fma"))
        return trend_of_sum(trend_of_product(of[0], of[1]), of[2]);
    switch (inst->op) {
    case OP_LOAD:
        return is_varying(inst) ? VANISHES : HELD_UP;
    case OP_FADD:
    case OP_FSUB:
        return trend_of_sum(of[0], of[1]);
    case OP_FMUL:
        return trend_of_product(of[0], of[1]);
    case OP_FDIV:
        return trend_of_product(of[0], HELD_UP);
    case OP_PHI:
    case OP_ESCAPE:
    case OP_SELECT:
    case OP_FREEZE:
    case OP_FNEG:
    case OP_FPEXT:
    case OP_FPTRUNC:
        return strongest;
    default:
        return is_intrinsic(inst, "llvm.fabs") ? strongest : HELD_UP;
    }
}

static bool can_dwindle(const Plan *plan, const Region *region, const Inst *phi) {
    Arena *scratch = arena_new();
    Trend *trends = NEW_ARRAY(scratch, Trend, plan->inst_count);
    for (unsigned order = region->header->order; order <= region->latch->order; order++) {
        each_inst (inst, plan->blocks.items[order]) {
            if (inst->op == OP_PHI && inst->block == region->header)
                trends[inst->id] = inst == phi ? FOLLOWS : VANISHES;
            else if (type_is_float(inst->type))
                trends[inst->id] = trend_of(inst, trends);
        }
    }
    bool dwindles = trends[value_from_latch(phi)->id] == SCALED;
    arena_free(scratch);
    return dwindles;
}

static Inst *build_if_on(Builder *b, Inst *value, Inst *otherwise) {
    unsigned variable = plan_new_variable(b->plan, value->type, true);
    build_write(b, variable, otherwise, ALL_LANES);
    build_write(b, variable, value, 0);
    return build_read(b, variable);
}

static InstVec users_after(Plan *plan, const Region *region, const Inst *value) {
    InstVec users = {0};
    for (unsigned order = region->latch->order + 1; order < plan->blocks.count; order++)
        each_inst (inst, plan->blocks.items[order])
            vec_each (used, inst->operands)
                if (used == value)
                    vec_push(plan->arena, &users, inst);
    return users;
}

/* Next to its computation, it need not wait for the test that decides who stays. A value that is
 * wanted after the loop stands still instead, so that one blend does both jobs. */
static void calm_leavers(Plan *plan, const Region *region, Inst *phi) {
    Inst **next = &phi->operands.items[predecessor_index(phi->block, region->latch)];
    bool is_own = (*next)->block->region == region;
    Builder b = is_own ? builder_after(plan, *next) : builder_at_end(plan, region->latch);
    InstVec users = is_own ? users_after(plan, region, *next) : (InstVec){0};
    Inst *calm = build_if_on(&b, *next, users.count > 0 ? phi : plan_float(plan, phi->type, 0));
    vec_each (user, users)
        vec_each (used, user->operands)
            user->operands.items[used_index] = used == *next ? calm : used;
    *next = calm;
}

static void calm_bystanders(Plan *plan, const Region *region, Inst *phi) {
    Inst **first = &phi->operands.items[predecessor_index(phi->block, region->preheader)];
    Builder b = builder_at_end(plan, region->preheader);
    *first = build_if_on(&b, *first, plan_float(plan, phi->type, 0));
}

static bool run(Plan *plan, const PassContext *context) {
    (void)context;
    bool changed = false;
    vec_each (region, plan->regions) {
        unsigned traced = 0;
        each_phi (phi, region->header) {
            if (!type_is_float(phi->type) || !is_varying(phi) || traced++ >= MAX_TRACED ||
                !can_dwindle(plan, region, phi))
                continue;
            if (is_divergent(region))
                calm_leavers(plan, region, phi);
            calm_bystanders(plan, region, phi);
            changed = true;
        }
    }
    return changed;
}

const Pass pass_calm_lanes = {
    .form = FORM_SCALAR,
    .before = REREADS_MARKED,
    .reaches = VARIABLES_ADDED,
    .needs = PLAN_SHAPES,
    .keeps = PLAN_FLOW,
    .run = run,
};
