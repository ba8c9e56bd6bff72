/* Plan a stage that runs several rows at once.
 *
 *     for (k...)                                for (k...)
 *         s += a[i][k] * b[k][j..]      =>          v = b[k][j..]
 *                                                   s0 += a[i][k] * v;  s1 += a[i + 1][k] * v
 *
 * Each instruction of the finished plan that depends on the row is repeated. That is legal if the
 * outer loop could itself be vectorized, and does nothing but prepare for this one. */
#include "vectorize/choose/jam.h"

#include "bridge/dominance.h"
#include "bridge/ir.h"
#include "bridge/memory.h"
#include "plan/clone.h"
#include "plan/import.h"
#include "vectorize/choose/triage.h"
#include "vectorize/judge/judge.h"
#include "vectorize/pass/pass.h"

enum { MAX_ROWS = 6, MAX_INSTRUCTIONS = 300 };

/* Over the plain stage, to pay for the code and the tests. */
static const double REQUIRED_GAIN = 1.2;
static const double TYPICAL_SIDE = 250;

typedef struct {
    Verdict *plain;
    const Speculation *speculation; /* ahead of the outer loop; or null */
    Jam *jam;
    Plan *plan;
    IrLoop *outer;
    bool *by_row;     /* whether each instruction differs from row to row, by id */
    InstVec repeated; /* those that do */
    Map copies;       /* in the row being added */
} Jammer;

static bool value_differs(const Jammer *j, LLVMValueRef value) {
    return LLVMIsAInstruction(value) &&
           !(j->speculation && map_get(&j->speculation->hoisted, value)) &&
           ir_loop_contains(j->outer, LLVMGetInstructionParent(value));
}

static bool differs(const Jammer *j, const Inst *value) {
    if (!value || value->block)
        return value && j->by_row[value->id];
    return value->op == OP_INPUT
               ? value_differs(j, value->origin)
               : !scev_is_available_before(j->plan->evolution, value->scev, j->outer);
}

static bool uses_row(const Jammer *j, const Inst *inst) {
    bool uses = differs(j, inst->mask);
    vec_each (value, inst->operands)
        uses |= differs(j, value);
    AccessGroup *group = is_access(inst) ? inst->access.group : NULL;
    for (unsigned i = 0; group && i < group->fields.count; i++)
        uses |= differs(j, group->fields.items[i]);
    return uses;
}

static void find_repeated(Jammer *j, InstVec insts) {
    j->by_row = NEW_ARRAY(j->plan->arena, bool, j->plan->inst_count);
    for (bool changed = true; changed;) {
        changed = false;
        vec_each (inst, insts)
            if (!j->by_row[inst->id] && uses_row(j, inst))
                changed = j->by_row[inst->id] = true;
    }
    vec_each (inst, insts)
        if (j->by_row[inst->id])
            vec_push(j->plan->arena, &j->repeated, inst);
}

static bool is_small_and_simple(Plan *plan) {
    vec_each (carried, plan->carried)
        if (carried.kind != CARRIED_INDUCTION)
            return false;
    InstVec insts = plan_list_insts(plan);
    vec_each (inst, insts)
        if (inst->op == OP_PRIVATE || (op_is(inst->op, EFFECT) && inst->op != OP_STORE))
            return false;
    return plan->regions.count > 0 && plan->ends_at_latch && insts.count <= MAX_INSTRUCTIONS;
}

/* All rows must take the same branches, and share a vector that an inner loop loads. */
static bool rows_go_together(const Jammer *j) {
    bool shares_load = false;
    vec_each (block, j->plan->blocks) {
        if (differs(j, block->condition))
            return false;
        each_inst (inst, block)
            shares_load |=
                inst->op == OP_LOAD && is_varying(inst) && block->region && !differs(j, inst);
    }
    return shares_load &&
           scev_is_available_before(j->plan->evolution, j->plan->back_edges, j->outer);
}

/* Whether the emitter can compute it early, for a later row. */
static bool can_run_early(const Plan *plan, IrLoop *outer, LLVMValueRef inst) {
    if (!LLVMIsAPHINode(inst))
        return LLVMIsALoadInst(inst) || LLVMIsABranchInst(inst) || is_computation(plan, inst);
    Scev *step = induction_of(scev_of(plan->evolution, inst), outer).step;
    return LLVMGetInstructionParent(inst) == ir_loop_header(outer) && step &&
           scev_is_available_before(plan->evolution, step, outer);
}

static bool only_prepares(const Plan *plan, IrLoop *outer) {
    each_loop_block (block, outer) {
        if (ir_loop_contains(plan->loop, block))
            continue;
        bool leads_in = ir_dominates(plan->analyses, block, ir_loop_header(plan->loop));
        each_ir_inst (inst, block)
            if (ir_has_side_effects(inst) || (leads_in && !can_run_early(plan, outer, inst)))
                return false;
    }
    return true;
}

/* If one row runs the inner loop, so must all. */
static bool has_fixed_guards(const Jammer *j) {
    each_loop_block (block, j->outer) {
        LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(block));
        if (block == ir_loop_latch(j->outer) || ir_loop_contains(j->plan->loop, block))
            continue;
        if (!branch || (LLVMIsConditional(branch) && value_differs(j, LLVMGetCondition(branch))))
            return false;
    }
    return true;
}

/* The outer loop's own loads still run in their turn, after stores of later rows. Rows get no
 * copies of scratch, as lanes would. */
static bool are_rows_independent(Jammer *j, Evolution *evolution) {
    Verdict verdict = prepare_loop(j->plan->arena, j->plan->analyses, evolution, j->outer,
                                   read_request(j->outer));
    if (is_refused(verdict.plan) || !verdict.plan->ends_at_latch)
        return false;
    j->jam->outer = verdict.plan;
    j->jam->between_rows =
        find_dependences(verdict.plan, &verdict.request, j->speculation, NULL, false);
    return !is_refused(verdict.plan) && !j->jam->between_rows->clobbers_own_loads &&
           j->jam->between_rows->scratch.areas.count == 0;
}

static Inst *in_new_row(Jammer *j, Inst *value) {
    Inst *copy = value ? map_get(&j->copies, value) : NULL;
    if (copy || !value || value->block || !differs(j, value))
        return copy ?: value;
    copy = inst_new(j->plan, OP_INPUT, value->type);
    copy->shape = value->shape;
    copy->origin = LLVMGetPoison(value->type);
    vec_push(j->plan->arena, &j->jam->inputs, (RowInput){copy, value, j->jam->rows});
    map_put(j->plan->arena, &j->copies, value, copy);
    return copy;
}

static AccessGroup *group_in_new_row(Jammer *j, const AccessGroup *group) {
    AccessGroup *copy = map_get(&j->copies, group);
    if (!copy) {
        copy = NEW(j->plan->arena, AccessGroup);
        *copy = (AccessGroup){.leader = in_new_row(j, group->leader), .is_dense = group->is_dense};
        vec_each (field, group->fields)
            vec_push(j->plan->arena, &copy->fields, in_new_row(j, field));
        map_put(j->plan->arena, &j->copies, group, copy);
    }
    return copy;
}

/* In each block the new row follows the others, which keeps few of its values live at once. */
static void add_row(Jammer *j) {
    j->copies = (Map){0};
    vec_each (inst, j->repeated) {
        Inst *copy = inst_new(j->plan, inst->op, inst->type);
        unsigned id = copy->id;
        *copy = *inst;
        copy->id = id;
        inst_insert(inst->block, inst->op == OP_PHI ? inst : NULL, copy);
        map_put(j->plan->arena, &j->copies, inst, copy);
    }
    vec_each (inst, j->repeated) {
        Inst *copy = in_new_row(j, inst);
        copy->operands = (InstVec){0};
        vec_each (value, inst->operands)
            vec_push(j->plan->arena, &copy->operands, in_new_row(j, value));
        copy->mask = in_new_row(j, inst->mask);
        if (is_access(inst) && inst->access.group)
            copy->access.group = group_in_new_row(j, inst->access.group);
    }
    j->jam->rows++;
}

/* Tries each number of rows in each layout, and leaves the plan with the best. */
static void add_best_rows(Jammer *j, Layout plain) {
    Jam *jam = j->jam, best = *jam;
    double plain_cost = estimate_cycles(j->plan, plain, NULL) / lanes_of(plain);
    unsigned kept_insts = j->plan->inst_count;
    while (jam->rows < MAX_ROWS && jam->rows < jam->between_rows->max_lanes) {
        add_row(j);
        for (Layout layout = {plain.width, 1}; layout.parts <= plain.parts; layout.parts++) {
            double gain =
                plain_cost * lanes_of(layout) * jam->rows / estimate_cycles(j->plan, layout, NULL);
            /* The larger a tile, the more is left over at the edges. */
            gain /= 1 + (jam->rows + lanes_of(layout)) / TYPICAL_SIDE;
            if (gain > best.gain) {
                best = *jam;
                best.gain = gain;
                best.stage.layout = layout;
                kept_insts = j->plan->inst_count;
            }
        }
    }
    vec_each (block, j->plan->blocks)
        each_inst (inst, block)
            if (inst->id >= kept_insts)
                inst_remove(inst);
    *jam = best;
}

/* What is loaded ahead of the outer loop changes the inner one's inputs, so it is planned anew. */
static bool plan_rows(const Speculation *speculation, void *jammer) {
    Jammer *j = jammer;
    j->speculation = speculation;
    Evolution *evolution = speculation ? speculation->evolution : NULL;
    if (!has_fixed_guards(j) || !are_rows_independent(j, evolution))
        return false;
    Verdict verdict = *j->plain;
    if (speculation)
        verdict = judge_as_it_stands(prepare_loop(j->plan->arena, j->plan->analyses, evolution,
                                                  verdict.loop, verdict.request));
    j->plan = speculation ? verdict.plan : plan_clone(verdict.plan);
    if (is_refused(j->plan) || verdict.speculation || !is_small_and_simple(j->plan))
        return false;
    find_repeated(j, plan_list_insts(j->plan));
    if (!rows_go_together(j))
        return false;
    j->jam->within_row = verdict.dependences;
    j->jam->stage.plan = j->plan;
    j->jam->stage.kind = verdict.dependences->is_repeatable ? STAGE_OVERLAPPING : STAGE_WHOLE;
    add_best_rows(j, verdict.candidates.items[0].stages[0].layout);
    j->plain->jam = j->jam->gain >= REQUIRED_GAIN ? j->jam : NULL;
    return j->plain->jam;
}

void consider_jam(Verdict *verdict) {
    Plan *plan = verdict->plan;
    IrLoop *outer = ir_loop_parent(verdict->loop);
    if (!outer || plan->is_watchful || ir_loop_child_count(outer) > 1 ||
        !may_take_unasked(verdict->plan->analyses, outer) || !is_small_and_simple(plan) ||
        !only_prepares(plan, outer) || is_skipped(&verdict->request.options, "jam"))
        return;
    StrideVec strides = find_descriptor_strides(plan->arena, plan->evolution, plan->loop);
    Jammer j = {verdict, .jam = NEW(plan->arena, Jam), plan, outer};
    *j.jam = (Jam){.rows = 1, .gain = 1};
    if (!plan_speculatively(plan->arena, plan->analyses, outer, strides, plan_rows, &j))
        plan_rows(NULL, &j);
    /* Or code for its checks would reuse values of the outer loop, which has its own loads. */
    if (verdict->jam && j.speculation)
        evolution_forget(j.speculation->evolution);
}
