/* Replace phis and escapes by variables, so that edges can move freely.
 *
 *     a:    jump join                        a:    write v, x
 *     b:    jump join                 =>     b:    write v, y
 *     join: z = phi x from a, y from b       join: z = read v
 *
 * Later each write becomes a blend under its block's mask, and SSA is rebuilt once. A write of
 * poison marks where a variable's life starts, so that the first blend folds away. */
#include "plan/cleanup.h"
#include "vectorize/passes.h"

static unsigned start_variable(Plan *plan, const Inst *value, Block *birthplace) {
    unsigned variable = plan_new_variable(plan, value->type, is_varying(value));
    Builder b = builder_at_end(plan, birthplace);
    build_write(&b, variable, plan_poison(plan, value->type), ALL_LANES);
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
        *known = (Escaped){left, start_variable(plan, escape, left->preheader)};
        map_put(plan->arena, escaped, value, known);
        vec_each (exit, value->block->region->exits) {
            Builder b = builder_at_start(plan, exit);
            if (dominates(value->block, exit))
                build_write(&b, known->variable, value, 0);
        }
    }
    replace_by_read(plan, escape, known->variable);
}

/* A header's phi needs no blend: what it holds for lanes that have left is never used. */
static void demote_phi(Plan *plan, Inst *phi) {
    Block *block = phi->block;
    Region *left = outermost_region_left(block->owner, block);
    unsigned variable = start_variable(plan, phi, left ? left->preheader : block->owner);
    vec_each (from, block->predecessors) {
        Builder b = builder_at_end(plan, from);
        build_write(&b, variable, operand(phi, from_index), is_header(block) ? ALL_LANES : 0);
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
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            if (inst->op == OP_PHI)
                demote_phi(plan, inst);
    plan->form = FORM_VARIABLES;
    return true;
}

const Pass pass_demote_phis = {.name = "demote-phis", .needs_shapes = true, .run = demote};

static bool promote(Plan *plan, const PassContext *context) {
    (void)context;
    plan_promote_variables(plan);
    plan->form = FORM_LINEAR;
    return true;
}

const Pass pass_promote = {.name = "promote", .run = promote};
