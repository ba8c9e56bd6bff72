/* Nodes for stores and atomic updates. */
#include "precision/import/importer.h"

static bool has_only_user(LLVMValueRef value, LLVMValueRef user) {
    LLVMUseRef use = LLVMGetFirstUse(value);
    return use && LLVMGetUser(use) == user && !LLVMGetNextUse(use);
}

static bool is_cast_to_real(LLVMValueRef value) {
    return LLVMIsABitCastInst(value) && is_real_type(LLVMTypeOf(value));
}

/* Clang's loop for an atomic update of a real, which is then taken as a load and a store:
 *
 *     old = phi [load atomic p], [extractvalue swap, 0]
 *     new = f(bitcast old)
 *     swap = cmpxchg p, old, bitcast new */
static bool is_update_loop(Arena *arena, LLVMValueRef swap) {
    if (!LLVMIsAAtomicCmpXchgInst(swap) || LLVMGetVolatile(swap))
        return false;
    LLVMValueRef old = LLVMGetOperand(swap, 1), fresh = LLVMGetOperand(swap, 2);
    if (!LLVMIsAPHINode(old) || LLVMCountIncoming(old) != 2 || !LLVMIsABitCastInst(fresh) ||
        !is_real_type(LLVMTypeOf(LLVMGetOperand(fresh, 0))) || !has_only_user(fresh, swap))
        return false;
    LLVMValueRef first = LLVMGetIncomingValue(old, 0), again = LLVMGetIncomingValue(old, 1);
    bool is_loop = LLVMIsALoadInst(first) && LLVMGetOperand(first, 0) == LLVMGetOperand(swap, 0) &&
                   has_only_user(first, old) && LLVMIsAExtractValueInst(again) &&
                   LLVMGetOperand(again, 0) == swap && has_only_user(again, old);
    IrValueVec users = users_of(arena, old);
    vec_each (user, users)
        is_loop &= user == swap || is_cast_to_real(user);
    return is_loop;
}

static LLVMValueRef update_loop_of(Arena *arena, LLVMValueRef old) {
    IrValueVec users = LLVMIsAPHINode(old) ? users_of(arena, old) : (IrValueVec){0};
    vec_each (user, users)
        if (is_update_loop(arena, user))
            return user;
    return NULL;
}

bool import_update_loop(Importer *importer, Node *node) {
    Program *program = importer->program;
    LLVMValueRef ir = node->ir, swap;
    LLVMValueRef user = LLVMGetFirstUse(ir) ? LLVMGetUser(LLVMGetFirstUse(ir)) : ir;
    if (is_update_loop(program->arena, ir)) {
        LLVMValueRef value = LLVMGetOperand(LLVMGetOperand(ir, 2), 0);
        set_op(importer, node, OP_STORE, 1);
        add_use(program, node, node_for(importer, value), -1);
        set_type(node, LLVMTypeOf(value));
        node->opcode = STORE_IF_UNCHANGED;
        node->site.is_exclusive = true;
    } else if (is_cast_to_real(ir) &&
               (swap = update_loop_of(program->arena, LLVMGetOperand(ir, 0)))) {
        node->op = OP_LOAD;
        add_use(program, node, node_for(importer, LLVMGetOperand(swap, 0)), -1);
        node->site.is_exclusive = true;
    } else if (LLVMIsAExtractValueInst(ir) &&
               is_update_loop(program->arena, LLVMGetOperand(ir, 0))) {
        node->op = LLVMGetIndices(ir)[0] == 1 ? OP_CONSTANT : OP_INERT;
        node->number = 1;
    } else if (LLVMIsALoadInst(ir)
                   ? update_loop_of(program->arena, user) != NULL
                   : LLVMIsABitCastInst(ir) && is_update_loop(program->arena, user)) {
        node->op = OP_INERT;
    }
    return node->op != OP_OPAQUE;
}

static StoreKind update_kind(LLVMValueRef update) {
    switch (LLVMGetAtomicRMWBinOp(update)) {
    case LLVMAtomicRMWBinOpAdd:
    case LLVMAtomicRMWBinOpFAdd:
        return STORE_SUM;
    case LLVMAtomicRMWBinOpSub:
    case LLVMAtomicRMWBinOpFSub:
        return STORE_DIFFERENCE;
    case LLVMAtomicRMWBinOpMin:
    case LLVMAtomicRMWBinOpMax:
    case LLVMAtomicRMWBinOpFMin:
    case LLVMAtomicRMWBinOpFMax:
        return STORE_EXTREME;
    default:
        return STORE_UNKNOWN;
    }
}

void import_store(Importer *importer, Node *node) {
    bool is_update = LLVMIsAAtomicRMWInst(node->ir);
    LLVMValueRef value = LLVMGetOperand(node->ir, is_update);
    LLVMValueRef address = LLVMGetOperand(node->ir, !is_update);
    if (is_update && (node->bits == 0 || (node->is_real && update_kind(node->ir) == STORE_UNKNOWN)))
        return;
    if (is_aggregate_type(LLVMTypeOf(value))) {
        make_copy(importer->program, node, node_for(importer, address), node_for(importer, value),
                  LLVMTypeOf(value));
        return;
    }
    node->op = OP_STORE;
    node->opcode = is_update ? update_kind(node->ir) : STORE_PLAIN;
    node->site.is_exclusive = LLVMGetOrdering(node->ir) != LLVMAtomicOrderingNotAtomic;
    use_operand(importer, node, !is_update);
    use_operand(importer, node, is_update);
    set_type(node, LLVMTypeOf(value));
}
