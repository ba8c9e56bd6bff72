/* Make nodes, and give them their operands. */
#include "precision/import/importer.h"

#include "bridge/memory.h"
#include "bridge/modules.h"

Node *new_node(Program *program, Op op, LLVMValueRef ir, LLVMTypeRef type) {
    Node *node = NEW(program->arena, Node);
    *node = (Node){.op = op, .id = program->nodes.count, .ir = ir, .converted = ir};
    node->seen = node->needed = node->tolerated = node->implied = NO_VALUES;
    set_type(node, type);
    vec_push(program->arena, &program->nodes, node);
    return node;
}

Node *new_constant(Program *program, LLVMTypeRef type, double number) {
    Node *node = new_node(program, OP_CONSTANT, NULL, type);
    node->number = number;
    return node;
}

static Node *import_constant(Program *program, LLVMValueRef value) {
    Node *node = new_node(program, OP_CONSTANT, value, LLVMTypeOf(value));
    LLVMBool loses_bits;
    int64_t offset = 0;
    if (is_pointer_type(node->type))
        ir_strip_offset(value, program->module, &offset);
    node->number = (double)offset;
    if (node->is_pointer)
        node->op = OP_ADDRESS;
    else if (node->is_real && LLVMIsAConstantFP(value))
        node->number = LLVMConstRealGetDouble(value, &loses_bits);
    else if (node->bits > 0 && LLVMIsAConstantInt(value))
        node->number =
            node->bits == 1 ? !LLVMIsNull(value) : (double)LLVMConstIntGetSExtValue(value);
    else if (node->bits == 0 || !LLVMIsUndef(value))
        node->op = OP_OPAQUE;
    if (isnan(node->number) || (!node->is_real && fabs(node->number) >= 0x1p53))
        node->op = OP_INERT;
    node->is_helper = true;
    return node;
}

Node *node_for(Importer *importer, LLVMValueRef value) {
    if (!LLVMIsAInstruction(value) && !LLVMIsAArgument(value))
        return import_constant(importer->program, value);
    Node *node = map_get(&importer->node_of, value);
    if (!node) {
        node = new_node(importer->program, OP_OPAQUE, value, LLVMTypeOf(value));
        map_put(importer->program->arena, &importer->node_of, value, node);
    }
    return node;
}

Use *add_use(Program *program, Node *user, Node *node, int index) {
    /* The capacity is the next power of two. */
    if ((user->use_count & (user->use_count - 1)) == 0) {
        Use *uses = NEW_ARRAY(program->arena, Use, user->use_count ? 2 * user->use_count : 1);
        for (unsigned i = 0; i < user->use_count; i++)
            uses[i] = user->uses[i];
        user->uses = uses;
    }
    Use *use = &user->uses[user->use_count++];
    *use = (Use){.node = node, .index = index, .seen = NO_VALUES, .needed = NO_VALUES};
    return use;
}

Use *use_operand(Importer *importer, Node *user, unsigned index) {
    Node *node = node_for(importer, LLVMGetOperand(user->ir, index));
    return add_use(importer->program, user, node, (int)index);
}

void set_op(Importer *importer, Node *node, Op op, unsigned operand_count) {
    node->op = op;
    for (unsigned i = 0; i < operand_count; i++)
        use_operand(importer, node, i);
}

Node *add_helper(Importer *importer, Op op, LLVMValueRef ir, LLVMTypeRef type) {
    Node *node = new_node(importer->program, op, ir, type);
    node->is_helper = true;
    node->block = importer->block;
    vec_push(importer->program->arena, &importer->block->nodes, node);
    return node;
}

void make_copy(Program *program, Node *copy, Node *to, Node *from, LLVMTypeRef type) {
    double size = (double)LLVMStoreSizeOfType(program->layout, type);
    copy->op = OP_COPY_MEMORY;
    add_use(program, copy, to, -1);
    add_use(program, copy, from, -1);
    add_use(program, copy, new_constant(program, LLVMInt64TypeInContext(program->context), size),
            -1);
}

double constant_operand(const Node *node, unsigned index) {
    LLVMValueRef constant = LLVMIsAConstantFP(LLVMGetOperand(node->ir, index));
    LLVMBool loses_bits;
    return constant ? LLVMConstRealGetDouble(constant, &loses_bits) : NAN;
}
