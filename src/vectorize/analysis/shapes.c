/* Divergence analysis: an optimistic fixed point over unset < uniform, strided < varying.
 *
 * Values vary because their operands do, or because of control flow. A phi varies at a join that
 * lanes can reach from different sides. A loop is divergent when some lanes can leave while others
 * stay; what is uniform inside it then varies after it. Both facts come from following the path
 * that linearization will take (owed.h), so the two cannot disagree. */
#include "vectorize/analysis/shapes.h"
#include "plan/flow.h"
#include "vectorize/analysis/owed.h"

static const Shape UNSET = {SHAPE_UNSET, 0}, UNIFORM = {SHAPE_UNIFORM, 0},
                   VARYING = {SHAPE_VARYING, 0};

typedef struct {
    Plan *plan;
    Arena *scratch;
    Owed *owed_at;
    bool changed;
} Sweep;

static Shape meet(Shape a, Shape b) {
    if (a.kind == SHAPE_UNSET || b.kind == SHAPE_UNSET)
        return a.kind == SHAPE_UNSET ? b : a;
    return a.kind == b.kind && a.stride == b.stride ? a : VARYING;
}

static Shape strided(const Plan *plan, LLVMTypeRef type, uint64_t stride) {
    unsigned bits = type_bits(plan, type);
    if (bits < 8 || bits > 64)
        return VARYING;
    int64_t wrapped = (int64_t)(stride << (64 - bits)) >> (64 - bits);
    return wrapped ? (Shape){SHAPE_STRIDED, wrapped} : UNIFORM;
}

/* The shape of `value` for lanes that have arrived in `block`. */
static Shape shape_in(const Inst *value, const Block *block) {
    if (is_poison(value))
        return UNSET;
    for (Region *left = value->block ? value->block->region : NULL; !region_contains(left, block);
         left = left->parent)
        if (is_divergent(left))
            return VARYING;
    return value->shape;
}

static Shape shape_of_phi(const Plan *plan, const Inst *phi) {
    Shape shape = UNSET;
    const Inst *only = NULL;
    vec_each (value, phi->operands) {
        if (is_poison(value))
            continue;
        if (only && value != only && phi->block->is_divergent_join)
            return VARYING;
        only = value;
        shape = meet(shape, plan->form == FORM_LINEAR ? value->shape : shape_in(value, phi->block));
    }
    return shape;
}

/* For an instruction with a strided operand and no varying one. */
static Shape shape_of_arithmetic(const Plan *plan, const Inst *inst) {
    uint64_t left = (uint64_t)stride_of(operand(inst, 0));
    uint64_t right = inst->operands.count > 1 ? (uint64_t)stride_of(operand(inst, 1)) : 0;
    int64_t constant;
    switch (inst->op) {
    case OP_ADD:
    case OP_PTRADD:
        return strided(plan, inst->type, left + right);
    case OP_SUB:
        return strided(plan, inst->type, left - right);
    case OP_MUL:
        if (is_constant(operand(inst, 0), &constant) || is_constant(operand(inst, 1), &constant))
            return strided(plan, inst->type, (left + right) * (uint64_t)constant);
        return VARYING;
    case OP_SHL:
        if (is_constant(operand(inst, 1), &constant) && (uint64_t)constant < 64)
            return strided(plan, inst->type, left << constant);
        return VARYING;
    case OP_XOR:
        return is_constant_equal(operand(inst, 1), -1) ? strided(plan, inst->type, -left) : VARYING;
    case OP_TRUNC:
    case OP_FREEZE:
        return strided(plan, inst->type, left);
    case OP_ICMP:
        return left == right && is_equality(inst->detail) ? UNIFORM : VARYING;
    case OP_PTRTOINT:
        return inst->type == offset_type(plan) ? operand(inst, 0)->shape : VARYING;
    default:
        return VARYING;
    }
}

static Shape shape_from_operands(const Plan *plan, const Inst *inst) {
    ShapeKind worst = SHAPE_UNIFORM;
    vec_each (value, inst->operands) {
        if (value->shape.kind == SHAPE_UNSET)
            return UNSET;
        worst = value->shape.kind > worst ? value->shape.kind : worst;
    }
    return worst == SHAPE_STRIDED ? shape_of_arithmetic(plan, inst) : (Shape){worst, 0};
}

static Shape shape_of(const Plan *plan, const Inst *inst) {
    int64_t step;
    switch (inst->op) {
    case OP_INDUCTION:
        return is_constant(operand(inst, 1), &step) ? strided(plan, inst->type, (uint64_t)step)
                                                    : VARYING;
    case OP_LANE:
    case OP_SLOT:
        return strided(plan, inst->type, 1);
    case OP_ANY:
    case OP_ALL:
    case OP_SAMPLE:
    case OP_FIRST_LANE:
        return UNIFORM;
    case OP_READ:
        return plan->variables.items[inst->detail].is_varying ? VARYING : UNIFORM;
    case OP_PHI:
        return shape_of_phi(plan, inst);
    case OP_ESCAPE:
        return shape_in(operand(inst, 0), inst->block);
    case OP_SELECT:
        if (operand(inst, 0)->shape.kind != SHAPE_UNIFORM)
            return operand(inst, 0)->shape.kind == SHAPE_UNSET ? UNSET : VARYING;
        return meet(operand(inst, 1)->shape, operand(inst, 2)->shape);
    case OP_LOAD:
    case OP_STORE:
        if (inst->access.kind == ACCESS_POINTERS && plan->form == FORM_SCALAR)
            return shape_from_operands(plan, inst);
        return inst->access.kind == ACCESS_UNIFORM ? UNIFORM : VARYING;
    case OP_CALL:
        return inst->flags & (LANE_BY_LANE | ORDERS_ERRNO) ? VARYING
                                                           : shape_from_operands(plan, inst);
    case OP_ACTIVE:
    case OP_ELEMENT:
    case OP_SPREAD:
    case OP_SERIAL:
    case OP_RESULT:
    case OP_CARRIED:
    case OP_INTERLEAVE:
    case OP_PREVIOUS:
    case OP_SCAN:
    case OP_SEQUENCE:
    case OP_FOLD:
    case OP_PACK:
    case OP_RESTART:
    case OP_TALLY:
    case OP_CLAMPED_FOLD:
    case OP_ROUNDED_PRODUCT:
    case OP_HIGH_PRODUCT:
    case OP_SCALED_SUM:
    case OP_ENQUEUE:
    case OP_ASSERT:
    case OP_TOUCH:
        return VARYING;
    default:
        return shape_from_operands(plan, inst);
    }
}

static void mark(Sweep *sweep, bool *fact) {
    sweep->changed |= !*fact;
    *fact = true;
}

/* Lanes take an edge to `target`, and `next` is where control goes. */
static void note_exits(Sweep *sweep, const Block *from, Block *target, const Block *next) {
    bool left_divergent_loop = false;
    for (Region *left = from->region; !region_contains(left, target); left = left->parent) {
        bool others_stay = region_contains(left, next);
        if (others_stay || left_divergent_loop)
            mark(sweep, &left->header->heads_divergent_loop);
        if (is_divergent(left) && !left_divergent_loop)
            target->is_joint_exit = !others_stay;
        left_divergent_loop |= is_divergent(left);
    }
}

static void follow(Sweep *sweep, const Block *from, Owed owed, Block *const *targets,
                   unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        if (targets[i]->predecessors.count > 1 && is_owed(owed, targets[i]))
            mark(sweep, &targets[i]->is_divergent_join);
        owed = owed_with(sweep->scratch, owed, targets[i]);
    }
    Block *next = owed_advance(sweep->scratch, owed, sweep->owed_at);
    for (unsigned i = 0; i < count; i++)
        note_exits(sweep, from, targets[i], next);
}

static void follow_edges(Sweep *sweep, Block *block) {
    Owed owed = sweep->owed_at[block->id];
    if (is_header(block) && is_divergent(block->region))
        vec_each (exit, block->region->exits)
            owed = owed_with(sweep->scratch, owed, exit);

    if (is_latch(block)) {
        if (is_divergent(block->region) && owed.count > 0)
            owed_advance(sweep->scratch, owed, sweep->owed_at);
    } else if (has_divergent_branch(block)) {
        follow(sweep, block, owed, block->successors, 2);
    } else {
        for (unsigned i = 0; i < successor_count(block); i++)
            follow(sweep, block, owed, &block->successors[i], 1);
    }
}

static bool sweep_once(Plan *plan) {
    Sweep sweep = {.plan = plan, .scratch = arena_new()};
    sweep.owed_at = NEW_ARRAY(sweep.scratch, Owed, plan->block_count);
    vec_each (block, plan->blocks) {
        each_inst (inst, block) {
            Shape shape = meet(inst->shape, shape_of(plan, inst));
            sweep.changed |= shape.kind != inst->shape.kind;
            inst->shape = shape;
        }
        if (plan->form == FORM_SCALAR)
            follow_edges(&sweep, block);
    }
    arena_free(sweep.scratch);
    return sweep.changed;
}

/* What stays unset is computed from poison alone. */
static bool settle_unset(Plan *plan) {
    bool changed = false;
    vec_each (block, plan->blocks) {
        each_inst (inst, block) {
            if (inst->shape.kind == SHAPE_UNSET) {
                inst->shape = UNIFORM;
                changed = true;
            }
        }
    }
    return changed;
}

void analyze_shapes(Plan *plan) {
    plan->answers = NULL;
    vec_each (block, plan->blocks) {
        block->is_divergent_join = block->is_joint_exit = false;
        block->heads_divergent_loop &= plan->form == FORM_LINEAR;
        each_inst (inst, block)
            inst->shape = UNSET;
    }
    while (sweep_once(plan) || settle_unset(plan))
        continue;
    plan->fresh = (plan->fresh & PLAN_FLOW) | PLAN_SHAPES; /* all else rests on the old shapes */
}
