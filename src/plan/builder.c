#include "plan/builder.h"

#include "bridge/ir.h"
#include "plan/flow.h"

Builder builder_before(Plan *plan, Inst *inst) {
    return (Builder){plan, inst->block, inst, inst->origin};
}

Builder builder_at_start(Plan *plan, Block *block) {
    Inst *first = block->first;
    while (first && first->op == OP_PHI)
        first = first->next;
    return (Builder){plan, block, first, NULL};
}

Builder builder_after(Plan *plan, Inst *inst) {
    if (inst->op == OP_PHI)
        return builder_at_start(plan, inst->block);
    return (Builder){plan, inst->block, inst->next, inst->origin};
}

Builder builder_at_end(Plan *plan, Block *block) {
    return (Builder){plan, block, NULL, NULL};
}

Inst *build_inst(Builder *b, Op op, LLVMTypeRef type, Inst *first, Inst *second, Inst *third) {
    Inst *inst = inst_new(b->plan, op, type ?: LLVMVoidTypeInContext(b->plan->context));
    inst->origin = b->origin;
    Inst *operands[] = {first, second, third};
    for (unsigned i = 0; i < COUNT_OF(operands) && operands[i]; i++)
        vec_push(b->plan->arena, &inst->operands, inst_current(operands[i]));
    inst_insert(b->block, b->before, inst);
    return inst;
}

Inst *build_copy(Builder *b, const Inst *model) {
    Inst *copy = NEW(b->plan->arena, Inst);
    *copy = *model;
    copy->id = b->plan->inst_count++;
    copy->operands = (InstVec){0};
    copy->replacement = NULL;
    vec_each (value, model->operands)
        vec_push(b->plan->arena, &copy->operands, inst_current(value));
    inst_insert(b->block, b->before, copy);
    return copy;
}

Inst *build_phi(Plan *plan, Block *block, LLVMTypeRef type) {
    Inst *phi = inst_new(plan, OP_PHI, type);
    inst_insert(block, block->first, phi);
    return phi;
}

static Inst *folded(Builder *b, Inst *inst) {
    Inst *simpler = fold(b->plan, inst);
    if (!simpler)
        return inst;
    inst_remove(inst);
    return simpler;
}

static Inst *with_detail(Inst *inst, int64_t detail) {
    inst->detail = detail;
    return inst;
}

Inst *build_binary(Builder *b, Op op, Inst *left, Inst *right) {
    return folded(b, build_inst(b, op, left->type, left, right, NULL));
}

Inst *build_binary_int(Builder *b, Op op, Inst *left, int64_t right) {
    return build_binary(b, op, left, plan_int(b->plan, left->type, right));
}

Inst *build_cast(Builder *b, Op op, Inst *value, LLVMTypeRef type) {
    return folded(b, build_inst(b, op, type, value, NULL, NULL));
}

Inst *build_resize(Builder *b, Inst *value, LLVMTypeRef type) {
    bool narrows = type_bits(b->plan, type) < type_bits(b->plan, value->type);
    return build_cast(b, narrows ? OP_TRUNC : OP_SEXT, value, type);
}

Inst *build_truncated(Builder *b, Inst *value, LLVMTypeRef type) {
    if (value->op != OP_SEXT && value->op != OP_ZEXT)
        return build_cast(b, OP_TRUNC, value, type);
    Inst *source = operand(value, 0);
    bool shrinks = type_bits(b->plan, source->type) > type_bits(b->plan, type);
    return build_cast(b, shrinks ? OP_TRUNC : value->op, source, type);
}

Inst *build_icmp(Builder *b, LLVMIntPredicate predicate, Inst *left, Inst *right) {
    return with_detail(build_inst(b, OP_ICMP, int_type(b->plan, 1), left, right, NULL), predicate);
}

Inst *build_fcmp(Builder *b, LLVMRealPredicate predicate, Inst *left, Inst *right) {
    return with_detail(build_inst(b, OP_FCMP, int_type(b->plan, 1), left, right, NULL), predicate);
}

Inst *build_select(Builder *b, Inst *condition, Inst *if_true, Inst *if_false) {
    return folded(b, build_inst(b, OP_SELECT, if_true->type, condition, if_true, if_false));
}

Inst *build_not(Builder *b, Inst *condition) {
    return build_binary(b, OP_XOR, condition, plan_bool(b->plan, true));
}

Inst *build_mask_and(Builder *b, Inst *mask, Inst *condition) {
    return build_select(b, mask, condition, plan_bool(b->plan, false));
}

Inst *build_any(Builder *b, Inst *mask) {
    return folded(b, build_inst(b, OP_ANY, mask->type, mask, NULL, NULL));
}

Inst *build_ptradd(Builder *b, Inst *pointer, Inst *bytes) {
    return folded(b, build_inst(b, OP_PTRADD, pointer->type, pointer, bytes, NULL));
}

Inst *build_intrinsic(Builder *b, const char *name, Inst *first, Inst *second, Inst *third) {
    return with_detail(build_inst(b, OP_INTRINSIC, first->type, first, second, third),
                       intrinsic_id(name));
}

Inst *build_load(Builder *b, LLVMTypeRef type, Inst *address, unsigned alignment) {
    Inst *load = build_inst(b, OP_LOAD, type, address, NULL, NULL);
    load->access.alignment = alignment;
    return load;
}

Inst *build_store(Builder *b, Inst *address, Inst *value, unsigned alignment) {
    Inst *store = build_inst(b, OP_STORE, NULL, address, value, NULL);
    store->access.alignment = alignment;
    return store;
}

unsigned plan_new_variable(Plan *plan, LLVMTypeRef type, bool is_varying) {
    vec_push(plan->arena, &plan->variables, (Variable){type, is_varying});
    return plan->variables.count - 1;
}

Inst *build_read(Builder *b, unsigned variable) {
    Variable read = b->plan->variables.items[variable];
    Inst *inst = build_inst(b, OP_READ, read.type, NULL, NULL, NULL);
    inst->shape.kind = read.is_varying ? SHAPE_VARYING : SHAPE_UNIFORM;
    return with_detail(inst, variable);
}

Inst *build_write(Builder *b, unsigned variable, Inst *value, unsigned flags) {
    Inst *write = build_inst(b, OP_WRITE, NULL, value, NULL, NULL);
    write->flags = flags;
    return with_detail(write, variable);
}

Arms build_if(Builder *b, Inst *condition, double probability) {
    Plan *plan = b->plan;
    Block *head = b->block, *join = split_block(plan, head, b->before);
    Block *then = block_new(plan, head), *otherwise = block_new(plan, head);
    block_branch(plan, head, condition, then, otherwise);
    head->probability = probability;
    head->is_weighted = true;
    /* The unlikely arm goes last, so that its blends are skipped along with it. */
    (probability < 0.5 ? then : otherwise)->source_rank++;
    block_jump(plan, then, join);
    block_jump(plan, otherwise, join);
    b->block = join;
    return (Arms){{plan, then, NULL, b->origin}, {plan, otherwise, NULL, b->origin}};
}

Inst *join_values(Builder *b, Inst *then_value, Inst *otherwise_value) {
    Inst *phi = build_phi(b->plan, b->block, then_value->type);
    vec_push(b->plan->arena, &phi->operands, then_value);
    vec_push(b->plan->arena, &phi->operands, otherwise_value);
    return phi;
}

Inst *build_lane_offset(Builder *b, int64_t bytes) {
    Inst *lane = build_inst(b, OP_LANE, offset_type(b->plan), NULL, NULL, NULL);
    return build_binary_int(b, OP_MUL, lane, bytes);
}
