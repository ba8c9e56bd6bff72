#include "plan/cleanup.h"

#include "bridge/memory.h"
#include "plan/builder.h"
#include "plan/flow.h"

static bool computes_the_same(const Inst *a, const Inst *b) {
    if (a->op != b->op || a->type != b->type || a->detail != b->detail || a->flags != b->flags ||
        a->fast_math != b->fast_math || a->operands.count != b->operands.count)
        return false;
    for (unsigned i = 0; i < a->operands.count; i++)
        if (operand(a, i) != operand(b, i))
            return false;
    return true;
}

/* A value from an inner loop is no longer the same in all lanes once they have left it. */
static bool is_usable_in(const Inst *value, const Block *block) {
    return !value->block ||
           (dominates(value->block, block) && region_contains(value->block->region, block));
}

/* LLVM's redundancy elimination leaves phi(i + 1, i + 1), which would look varying at a join. */
static Inst *recompute_after_join(Plan *plan, Inst *phi) {
    Inst *first = operand(phi, 0);
    if (plan->form == FORM_LINEAR || !op_is(first->op, PURE) || op_is(first->op, DIVIDES) ||
        is_header(phi->block))
        return NULL;
    for (unsigned i = 1; i < phi->operands.count; i++)
        if (!computes_the_same(first, operand(phi, i)))
            return NULL;
    for (unsigned i = 0; i < first->operands.count; i++)
        if (!is_usable_in(operand(first, i), phi->block))
            return NULL;
    Builder b = builder_at_start(plan, phi->block);
    Inst *copy = build_copy(&b, first);
    /* What LLVM knows of an integer may hold only in its own arm. */
    copy->is_original &= !type_is_integer(copy->type);
    return copy;
}

static bool only_chooses_between(const Inst *value, const Inst *a, const Inst *b,
                                 unsigned *budget) {
    if (value == a || value == b)
        return true;
    if (*budget == 0 || (value->op != OP_SELECT &&
                         (value->op != OP_PHI || !value->block || is_header(value->block))))
        return false;
    --*budget;
    for (unsigned i = value->op == OP_SELECT; i < value->operands.count; i++)
        if (!only_chooses_between(operand(value, i), a, b, budget))
            return false;
    return true;
}

/* An exit may blend into a variable the value that it has had all along. */
static Inst *unchanged_value(const Plan *plan, const Inst *phi) {
    unsigned budget = 8;
    bool stays = plan->form == FORM_LINEAR && is_header(phi->block) &&
                 only_chooses_between(value_from_latch(phi), phi, value_on_entry(phi), &budget);
    return stays ? value_on_entry(phi) : NULL;
}

static Inst *simplify_phi(Plan *plan, Inst *phi) {
    Inst *only = fold(plan, phi) ?: unchanged_value(plan, phi);
    if (!only)
        return recompute_after_join(plan, phi);
    if (plan->form == FORM_LINEAR || is_usable_in(only, phi->block))
        return only;
    Builder b = builder_at_start(plan, phi->block);
    return build_inst(&b, OP_ESCAPE, phi->type, only, NULL, NULL);
}

/* The latest computation of each kind. The blocks that one dominates follow it, so an entry that
 * has stopped being usable will not be again. */
typedef struct {
    Inst **slots;
    unsigned mask;
} Computations;

static Inst *earlier_twin(Computations *seen, Inst *inst) {
    unsigned hash = inst->op * 31U + (unsigned)inst->detail;
    for (unsigned i = 0; i < inst->operands.count; i++)
        hash = hash * 0x9E3779B1U + operand(inst, i)->id;
    hash ^= hash >> 15;

    for (;; hash++) {
        Inst **slot = &seen->slots[hash & seen->mask];
        if (*slot && !computes_the_same(*slot, inst))
            continue;
        if (*slot && is_usable_in(*slot, inst->block))
            return *slot;
        *slot = inst;
        return NULL;
    }
}

static bool simplify_once(Plan *plan) {
    unsigned capacity = 64;
    while (capacity < 4 * plan->inst_count)
        capacity *= 2;
    Computations seen = {NEW_ARRAY(plan->arena, Inst *, capacity), capacity - 1};

    bool changed = false;
    vec_each (block, plan->blocks) {
        each_inst (inst, block) {
            Inst *simpler = inst->op == OP_PHI ? simplify_phi(plan, inst) : fold(plan, inst);
            if (!simpler && op_is(inst->op, PURE))
                simpler = earlier_twin(&seen, inst);
            if (simpler)
                inst_replace(inst, simpler);
            else if (inst->mask && is_constant_equal(inst_current(inst->mask), -1))
                inst->mask = NULL;
            changed |= simpler != NULL;
        }
    }
    return changed;
}

void plan_simplify(Plan *plan) {
    while (simplify_once(plan))
        continue;
    plan_remove_dead_code(plan);
}

static bool must_stay(const Inst *inst) {
    if (inst->op == OP_CALL)
        return ir_has_side_effects(inst->origin);
    /* A group's leader loads for all of its fields. */
    return op_is(inst->op, EFFECT) || (inst->op == OP_LOAD && inst->access.group);
}

void plan_remove_dead_code(Plan *plan) {
    plan_apply_replacements(plan);
    bool *is_live = NEW_ARRAY(plan->arena, bool, plan->inst_count);
    InstVec pending = {0};
    vec_each (block, plan->blocks) {
        vec_push(plan->arena, &pending, block->condition);
        each_inst (inst, block)
            if (must_stay(inst))
                vec_push(plan->arena, &pending, inst);
    }
    while (pending.count > 0) {
        Inst *inst = vec_pop(&pending);
        if (!inst || is_live[inst->id])
            continue;
        is_live[inst->id] = true;
        vec_push(plan->arena, &pending, inst->mask);
        vec_each (value, inst->operands)
            vec_push(plan->arena, &pending, value);
    }
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            if (!is_live[inst->id])
                inst_remove(inst);
}

static Inst *escaped(Inst *value, Builder at) {
    if (!value->block || region_contains(value->block->region, at.block))
        return value;
    return build_inst(&at, OP_ESCAPE, value->type, value, NULL, NULL);
}

static bool is_exit_from(const Block *block, const Inst *value) {
    return value->block && block->predecessors.count == 1 && !block->first &&
           region_contains(value->block->region, block->predecessors.items[0]);
}

void plan_mark_escapes(Plan *plan) {
    plan_apply_replacements(plan);
    vec_each (block, plan->blocks) {
        each_inst (inst, block) {
            vec_each (value, inst->operands) {
                Inst **use = &inst->operands.items[value_index];
                if (inst->op == OP_PHI) {
                    Block *from = block->predecessors.items[value_index];
                    if (is_header(block) || !is_exit_from(from, value))
                        *use = escaped(value, builder_at_end(plan, from));
                } else if (inst->op != OP_ESCAPE) {
                    *use = escaped(value, builder_before(plan, inst));
                }
            }
        }
        if (block->condition)
            block->condition = escaped(block->condition, builder_at_end(plan, block));
    }
}

bool hoist_before(Inst *value, Inst *first) {
    bool is_later = false;
    for (const Inst *inst = first; inst && value->block == first->block && !is_later;
         inst = inst->next)
        is_later = inst == value;
    if (!is_later || !op_is(value->op, PURE))
        return !is_later;
    for (unsigned i = 0; i < value->operands.count; i++)
        if (!hoist_before(operand(value, i), first))
            return false;
    inst_remove(value);
    inst_insert(first->block, first, value);
    return true;
}
