/* Translate a function's instructions into nodes. */
#include "precision/import/importer.h"
#include "precision/import/openmp.h"

#include <string.h>

/* Makes `node` a fresh object that holds what `from` points to. */
static void import_snapshot(Importer *importer, Node *node, Node *from, LLVMTypeRef type) {
    node->op = OP_ALLOCATE;
    node->block = importer->block;
    vec_push(importer->program->arena, &importer->block->nodes, node);
    LLVMTypeRef nothing = LLVMVoidTypeInContext(importer->program->context);
    make_copy(importer->program, add_helper(importer, OP_OPAQUE, node->ir, nothing), node, from,
              type);
}

static void import_offset(Importer *importer, Node *node) {
    LLVMTargetDataRef layout = importer->program->layout;
    set_op(importer, node, OP_OFFSET, 1);
    LLVMTypeRef type = LLVMGetGEPSourceElementType(node->ir);
    for (int i = 1; i < LLVMGetNumOperands(node->ir); i++) {
        LLVMValueRef index = LLVMGetOperand(node->ir, i);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned field = (unsigned)LLVMConstIntGetZExtValue(index);
            node->number += (double)LLVMOffsetOfElement(layout, type, field);
            type = LLVMStructGetTypeAtIndex(type, field);
            continue;
        }
        type = i > 1 ? LLVMGetElementType(type) : type;
        if (!LLVMIsAConstant(index) || !LLVMIsNull(index))
            use_operand(importer, node, i)->scale = (int64_t)LLVMABISizeOfType(layout, type);
    }
}

/* An address may be compared or subtracted as an integer, so long as it is not made again. */
static bool is_only_measured(Arena *arena, LLVMValueRef address) {
    IrValueVec users = users_of(arena, address);
    vec_each (user, users) {
        bool is_difference = LLVMIsAInstruction(user) &&
                             LLVMGetInstructionOpcode(user) == LLVMSub &&
                             LLVMGetOperand(user, 0) != LLVMGetOperand(user, 1) &&
                             !LLVMIsAConstantInt(LLVMGetOperand(user, 1));
        if (!is_difference && !LLVMIsAICmpInst(user) && !openmp_names_dependence(user))
            return false;
    }
    return true;
}

static Op real_op(LLVMOpcode opcode) {
    return opcode == LLVMFAdd   ? OP_ADD
           : opcode == LLVMFSub ? OP_SUBTRACT
           : opcode == LLVMFMul ? OP_MULTIPLY
           : opcode == LLVMFDiv ? OP_DIVIDE
           : opcode == LLVMFNeg ? OP_NEGATE
                                : OP_COPY;
}

/* An instruction whose result and first operand are numbers. */
static void import_arithmetic(Importer *importer, Node *node, LLVMOpcode opcode) {
    unsigned count = (unsigned)LLVMGetNumOperands(node->ir);
    double inverse = opcode == LLVMFDiv ? 1 / constant_operand(node, 1) : NAN;
    node->opcode = opcode;
    if (isnormal(inverse)) {
        set_op(importer, node, OP_MULTIPLY, 1);
        node->is_quotient = true;
        add_use(importer->program, node, new_constant(importer->program, node->type, inverse), -1);
    } else if (opcode == LLVMFCmp) {
        set_op(importer, node, OP_COMPARE, count);
        node->opcode = LLVMGetFCmpPredicate(node->ir);
    } else if (opcode == LLVMSIToFP || opcode == LLVMUIToFP) {
        set_op(importer, node, OP_FROM_INTEGER, count);
    } else if (opcode == LLVMFPToSI || opcode == LLVMFPToUI) {
        set_op(importer, node, OP_TO_INTEGER, count);
    } else if (opcode == LLVMFRem || opcode == LLVMBitCast) {
        return;
    } else if (node->is_real || opcode == LLVMFreeze) {
        set_op(importer, node, real_op(opcode), count);
    } else {
        set_op(importer, node, OP_INTEGER, count);
        bool may_wrap = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul;
        node->has_no_wrap = may_wrap && LLVMGetNSW(node->ir);
    }
}

static void import_instruction(Importer *importer, Node *node) {
    LLVMValueRef ir = node->ir;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(ir);
    bool is_scalar = node->bits > 0 || is_pointer_type(node->type);
    Node first = {0};
    if (LLVMGetNumOperands(ir) > 0)
        set_type(&first, LLVMTypeOf(LLVMGetOperand(ir, 0)));

    if (import_update_loop(importer, node))
        return;
    if (opcode == LLVMAlloca) {
        node->op = OP_ALLOCATE;
    } else if (opcode == LLVMLoad && (is_scalar || !LLVMGetVolatile(ir))) {
        if (is_aggregate_type(node->type)) {
            import_snapshot(importer, node, node_for(importer, LLVMGetOperand(ir, 0)), node->type);
            return;
        }
        set_op(importer, node, OP_LOAD, 1);
        node->site.is_exclusive = LLVMGetOrdering(ir) != LLVMAtomicOrderingNotAtomic;
    } else if ((opcode == LLVMStore && (first.bits > 0 || !LLVMGetVolatile(ir))) ||
               (opcode == LLVMAtomicRMW && !LLVMGetVolatile(ir))) {
        import_store(importer, node);
    } else if (opcode == LLVMGetElementPtr && is_scalar) {
        import_offset(importer, node);
    } else if (opcode == LLVMCall) {
        import_call(importer, node);
    } else if (opcode == LLVMSelect && is_scalar) {
        set_op(importer, node, OP_SELECT, 3);
    } else if (opcode == LLVMICmp && is_scalar) {
        set_op(importer, node, OP_INTEGER_COMPARE, 2);
        node->opcode = LLVMGetICmpPredicate(ir);
    } else if (opcode == LLVMPtrToInt && is_only_measured(importer->program->arena, ir)) {
        node->op = OP_INERT;
    } else if (node->bits > 0 && first.bits > 0 &&
               (LLVMIsABinaryOperator(ir) || LLVMIsACastInst(ir) || opcode == LLVMFNeg ||
                opcode == LLVMFCmp || opcode == LLVMFreeze)) {
        import_arithmetic(importer, node, opcode);
    }
}

static void use_all_operands(Importer *importer, Node *node) {
    bool is_call = LLVMIsACallInst(node->ir) || LLVMIsAInvokeInst(node->ir);
    int count = is_call ? (int)LLVMGetNumArgOperands(node->ir) : LLVMGetNumOperands(node->ir);
    for (int i = 0; i < count; i++)
        use_operand(importer, node, i);
    if (is_call && !*callee_name(node->ir))
        use_operand(importer, node, (unsigned)LLVMGetNumOperands(node->ir) - 1);
}

static void import_phi(Importer *importer, Node *node) {
    node->op = is_aggregate_type(node->type) ? OP_OPAQUE : OP_PHI;
    for (unsigned i = 0; i < LLVMCountIncoming(node->ir); i++)
        use_operand(importer, node, i)->from =
            map_get(&importer->block_of, LLVMGetIncomingBlock(node->ir, i));
}

static void import_terminator(Importer *importer, LLVMValueRef ir) {
    Routine *routine = importer->routine;
    if (LLVMIsAReturnInst(ir) && LLVMGetNumOperands(ir) > 0) {
        routine->result = add_helper(importer, routine->call ? OP_COPY : OP_OPAQUE, ir,
                                     LLVMTypeOf(LLVMGetOperand(ir, 0)));
        use_operand(importer, routine->result, 0);
    }
    Node *branch =
        add_helper(importer, OP_BRANCH, ir, LLVMVoidTypeInContext(importer->program->context));
    if (LLVMIsASwitchInst(ir) || (LLVMIsABranchInst(ir) && LLVMIsConditional(ir)))
        use_operand(importer, branch, 0);
}

static void import_block(Importer *importer, Block *block) {
    Arena *arena = importer->program->arena;
    importer->block = block;
    each_ir_inst (ir, block->ir) {
        if (LLVMIsATerminatorInst(ir) && !LLVMIsAInvokeInst(ir) && !LLVMIsAResumeInst(ir))
            break;
        Node *node = node_for(importer, ir);
        if (LLVMIsAPHINode(ir))
            import_phi(importer, node);
        else
            import_instruction(importer, node);
        bool is_inert_call = node->op == OP_INERT && LLVMIsACallInst(ir);
        if ((node->op == OP_OPAQUE || is_inert_call) && node->use_count == 0)
            use_all_operands(importer, node);
        if (!node->block)
            vec_push(arena, node->op == OP_PHI ? &block->phis : &block->nodes, node);
        node->block = block;
    }
    import_terminator(importer, LLVMGetBasicBlockTerminator(block->ir));
}

static void import_parameter(Importer *importer, unsigned index) {
    Routine *routine = importer->routine;
    LLVMValueRef ir = LLVMGetParam(routine->function, index);
    Node *node = node_for(importer, ir);
    unsigned byval = ir_attribute_kind("byval");
    LLVMAttributeRef copied = LLVMGetEnumAttributeAtIndex(routine->function, index + 1, byval);
    if (copied && routine->call) {
        Node *source = new_node(importer->program, OP_OPAQUE, ir, node->type);
        source->is_helper = true;
        import_snapshot(importer, node, source, LLVMGetTypeAttributeValue(copied));
        node = source;
    }
    node->block = importer->block;
    vec_push(importer->program->arena, &routine->parameters, node);
}

void build_nodes(Program *program, Routine *routine) {
    Importer importer = {.program = program, .routine = routine};
    build_blocks(program, routine, &importer.block_of);
    importer.block = routine->blocks.items[0];
    for (unsigned i = 0; i < LLVMCountParams(routine->function); i++)
        import_parameter(&importer, i);
    vec_each (block, routine->blocks)
        import_block(&importer, block);
}

void bind_call(Program *program, Node *call, Routine *callee) {
    vec_each (parameter, callee->parameters) {
        parameter->op = OP_COPY;
        add_use(program, parameter, operand(call, parameter_index), (int)parameter_index);
    }
    call->op = OP_CALL;
    call->callee = callee;
    call->use_count = 0;
    if (callee->result)
        add_use(program, call, callee->result, -1);
}

static bool feeds_only_an_arm(const Node *node) {
    const Node *user = node->users.count == 1 ? node->users.items[0] : NULL;
    return user && user->block == node->block &&
           (user->op == OP_SELECT ? operand(user, 0) != node : user->is_speculated);
}

void link_users(Program *program) {
    vec_each (node, program->nodes)
        for (unsigned i = 0; i < node->use_count; i++)
            vec_push(program->arena, &operand(node, i)->users, node);
    vec_each (routine, program->routines)
        vec_each (block, routine->blocks)
            vec_each_reversed (node, block->nodes)
                node->is_speculated = node->is_real && feeds_only_an_arm(node) &&
                                      (is_arithmetic(node->op) || node->op == OP_COPY);
}
