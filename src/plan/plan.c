#include "plan/plan.h"

#include "bridge/ir.h"
#include "bridge/memory.h"
#include "depend/loops.h"

#include <string.h>

const OpInfo op_table[OP_COUNT] = {
#define OP(name, text, opcode, properties) {text, (LLVMOpcode)(opcode), properties},
#include "plan/ops.def"
#undef OP
};

bool refuse(Plan *plan, RefusalKind kind, LLVMValueRef culprit, const char *format, ...) {
    if (is_refused(plan))
        return false;
    va_list arguments;
    va_start(arguments, format);
    plan->refusal = (Refusal){kind, arena_vformat(plan->arena, format, arguments), culprit, NULL};
    va_end(arguments);
    return false;
}

bool has_strict_floats(const Plan *plan) {
    return ir_has_attribute(plan->function, "strictfp");
}

bool is_in_loop(const Plan *plan, LLVMValueRef value) {
    return is_in(plan->loop, value);
}

bool is_defined_for_good(LLVMValueRef global) {
    LLVMLinkage linkage = LLVMGetLinkage(global);
    return !LLVMIsDeclaration(global) &&
           (linkage == LLVMExternalLinkage || linkage == LLVMInternalLinkage ||
            linkage == LLVMPrivateLinkage || linkage == LLVMLinkOnceODRLinkage);
}

bool plan_owns_object(const Plan *plan, LLVMValueRef object) {
    return vec_has(plan->private_allocas, object);
}

Inst *inst_new(Plan *plan, Op op, LLVMTypeRef type) {
    Inst *inst = NEW(plan->arena, Inst);
    inst->op = op;
    inst->id = plan->inst_count++;
    inst->type = type;
    return inst;
}

void inst_insert(Block *block, Inst *before, Inst *inst) {
    inst->block = block;
    inst->next = before;
    inst->previous = before ? before->previous : block->last;
    *(inst->previous ? &inst->previous->next : &block->first) = inst;
    *(before ? &before->previous : &block->last) = inst;
}

void inst_remove(Inst *inst) {
    *(inst->previous ? &inst->previous->next : &inst->block->first) = inst->next;
    *(inst->next ? &inst->next->previous : &inst->block->last) = inst->previous;
    inst->block = NULL;
}

void inst_replace(Inst *inst, Inst *replacement) {
    inst->replacement = replacement;
    inst_remove(inst);
}

Inst *inst_current(Inst *inst) {
    Inst *current = inst;
    while (current && current->replacement)
        current = current->replacement;
    if (current != inst)
        inst->replacement = current;
    return current;
}

void plan_apply_replacements(Plan *plan) {
    vec_each (block, plan->blocks) {
        block->condition = inst_current(block->condition);
        block->mask = inst_current(block->mask);
        each_inst (inst, block) {
            inst->mask = inst_current(inst->mask);
            for (unsigned i = 0; i < inst->operands.count; i++)
                inst->operands.items[i] = operand(inst, i);
        }
    }
}

InstVec plan_list_insts(Plan *plan) {
    InstVec insts = {0};
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            vec_push(plan->arena, &insts, inst);
    return insts;
}

InstVec *plan_find_users(Arena *arena, const Plan *plan) {
    InstVec *users = NEW_ARRAY(arena, InstVec, plan->inst_count);
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            vec_each (used, inst->operands)
                vec_push(arena, &users[inst_current(used)->id], inst);
    return users;
}

static bool is_listed_as_disjoint(const Plan *plan, const Inst *a, const Inst *b) {
    const ValueVec *others = plan->disjoint ? map_get(plan->disjoint, a->origin) : NULL;
    for (unsigned i = 0; others && a->is_original && b->is_original && i < others->count; i++)
        if (others->items[i] == b->origin)
            return true;
    return false;
}

bool accesses_may_overlap(const Plan *plan, const Inst *a, const Inst *b) {
    if (!a->access.pointer || !b->access.pointer)
        return a->access.pointer == b->access.pointer;
    if (is_listed_as_disjoint(plan, a, b) || is_listed_as_disjoint(plan, b, a))
        return false;
    bool has_tags = !((a->flags | b->flags) & SPANS_FIELDS);
    return pointers_may_overlap(plan->analyses, plan->function, a->access.pointer,
                                has_tags ? a->origin : NULL, b->access.pointer,
                                has_tags ? b->origin : NULL);
}

bool may_write_to(const Plan *plan, const Inst *inst, const Inst *load) {
    if (inst->op == OP_STORE)
        return accesses_may_overlap(plan, inst, load);
    return may_write_anywhere(inst);
}

bool is_constant(const Inst *inst, int64_t *value) {
    if (inst->op != OP_INPUT || !type_is_integer(inst->type) || !LLVMIsAConstantInt(inst->origin) ||
        LLVMGetIntTypeWidth(inst->type) > 64)
        return false;
    *value = LLVMConstIntGetSExtValue(inst->origin);
    return true;
}

bool is_constant_equal(const Inst *inst, int64_t value) {
    int64_t actual;
    return is_constant(inst, &actual) && actual == value;
}

bool is_poison(const Inst *inst) {
    return inst->op == OP_INPUT && LLVMIsPoison(inst->origin);
}

bool is_intrinsic(const Inst *inst, const char *name) {
    return inst->op == OP_INTRINSIC && inst->detail == intrinsic_id(name);
}

unsigned type_bits(const Plan *plan, LLVMTypeRef type) {
    return (unsigned)LLVMSizeOfTypeInBits(plan->layout, type);
}

unsigned type_bytes(const Plan *plan, LLVMTypeRef type) {
    return (unsigned)LLVMStoreSizeOfType(plan->layout, type);
}

LLVMTypeRef int_type(const Plan *plan, unsigned bits) {
    return LLVMIntTypeInContext(plan->context, bits);
}

LLVMTypeRef offset_type(const Plan *plan) {
    return LLVMIntPtrTypeInContext(plan->context, plan->layout);
}

const CombinerForm combiner_forms[COMBINE_NONE] = {
    [COMBINE_ADD] = {OP_ADD, NULL},
    [COMBINE_MUL] = {OP_MUL, NULL},
    [COMBINE_AND] = {OP_AND, NULL},
    [COMBINE_OR] = {OP_OR, NULL},
    [COMBINE_XOR] = {OP_XOR, NULL},
    [COMBINE_SMIN] = {OP_INTRINSIC, "llvm.smin"},
    [COMBINE_SMAX] = {OP_INTRINSIC, "llvm.smax"},
    [COMBINE_UMIN] = {OP_INTRINSIC, "llvm.umin"},
    [COMBINE_UMAX] = {OP_INTRINSIC, "llvm.umax"},
    [COMBINE_SATURATING] = {OP_INTRINSIC, "llvm.uadd.sat"},
    [COMBINE_FADD] = {OP_FADD, NULL},
    [COMBINE_FMUL] = {OP_FMUL, NULL},
    [COMBINE_FMIN] = {OP_INTRINSIC, "llvm.minnum"},
    [COMBINE_FMAX] = {OP_INTRINSIC, "llvm.maxnum"},
    [COMBINE_FMINIMUM] = {OP_INTRINSIC, "llvm.minimum"},
    [COMBINE_FMAXIMUM] = {OP_INTRINSIC, "llvm.maximum"},
};

LLVMValueRef combiner_identity(Combiner combiner, LLVMTypeRef type) {
    switch (combiner) {
    case COMBINE_ADD:
    case COMBINE_XOR:
    case COMBINE_SATURATING:
        return LLVMConstNull(type);
    case COMBINE_MUL:
        return LLVMConstInt(type, 1, false);
    case COMBINE_FADD:
        return LLVMConstReal(type, -0.0);
    case COMBINE_FMUL:
        return LLVMConstReal(type, 1);
    default:
        return NULL;
    }
}
