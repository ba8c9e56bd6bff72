#include "depend/nest.h"

Nest *nest_new(Arena *arena, Analyses *analyses, Evolution *evolution, IrLoop *root) {
    Nest *nest = NEW(arena, Nest);
    LLVMValueRef function = ir_loop_function(root);
    *nest = (Nest){arena, analyses, evolution, function,
                   .layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function))};
    vec_push(arena, &nest->roots, root);
    return nest;
}

IrLoop *root_around(const Nest *nest, const IrLoop *loop) {
    vec_each (root, nest->roots)
        if (loop && ir_loop_contains(root, ir_loop_header(loop)))
            return root;
    return NULL;
}

unsigned symbol_number(Nest *nest, Symbol symbol) {
    Arena *arena = nest->arena;
    const void *key = symbol.counted ? (const void *)symbol.counted : symbol.value;
    if (symbol.scanned)
        key = (const char *)symbol.scanned + symbol.is_greatest;
    unsigned *number = map_get(&nest->symbol_numbers, key);
    if (!number) {
        number = NEW(arena, unsigned);
        *number = nest->symbols.count;
        vec_push(arena, &nest->symbols, symbol);
        map_put(arena, &nest->symbol_numbers, key, number);
    }
    return *number;
}

static bool is_factor(LLVMValueRef value, bool looks_through_sum) {
    each_ir_use (use, value) {
        LLVMOpcode opcode = LLVMGetInstructionOpcode(LLVMGetUser(use));
        if (opcode == LLVMMul ||
            (opcode == LLVMAdd && looks_through_sum && is_factor(LLVMGetUser(use), false)))
            return true;
    }
    return false;
}

bool may_be_byte_stride(LLVMValueRef value) {
    bool is_hoisted = LLVMIsAFreezeInst(value);
    LLVMValueRef load = is_hoisted ? LLVMGetOperand(value, 0) : value;
    load = is_hoisted && LLVMIsASelectInst(load) ? LLVMGetOperand(load, 1) : load;
    return LLVMIsALoadInst(load) &&
           LLVMTypeOf(value) == LLVMInt64TypeInContext(ir_context(value)) &&
           is_factor(value, is_hoisted);
}

/* LLVM finds no recurrence for the counter of a loop with several back edges. */
static bool is_phi_of_any_header(const Nest *nest, LLVMValueRef value) {
    LLVMBasicBlockRef block =
        value && LLVMIsAPHINode(value) ? LLVMGetInstructionParent(value) : NULL;
    IrLoop *loop = block ? ir_loop_of_block(nest->analyses, block) : NULL;
    return loop && ir_loop_header(loop) == block;
}

/* As the lower bound of one of Fortran's allocatables is. */
static bool is_only_subtracted(LLVMValueRef value) {
    if (!LLVMIsALoadInst(value))
        return false;
    each_ir_use (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMOpcode opcode = LLVMGetInstructionOpcode(user);
        if (opcode != LLVMXor && (opcode != LLVMSub || LLVMGetOperand(user, 1) != value))
            return false;
    }
    return true;
}

double typical_value_of(const Nest *nest, unsigned number) {
    enum { POSITION = 3, SIZE = 1000, ROW_BYTES = 16 * SIZE };
    Symbol symbol = nest->symbols.items[number];
    if (symbol.counted || symbol.is_outer_counter)
        return POSITION;
    if (symbol.scanned)
        return symbol.is_greatest ? SIZE : POSITION;
    if (symbol.typical != 0)
        return symbol.typical;
    if (may_be_byte_stride(scev_value(symbol.value)))
        return ROW_BYTES;
    if (type_is_pointer(scev_type(symbol.value)))
        return 1e15 * (number + 1);
    if (is_phi_of_any_header(nest, scev_value(symbol.value)))
        return POSITION;
    if (is_only_subtracted(scev_value(symbol.value)))
        return 1;
    int64_t least, greatest;
    bool is_small =
        scev_signed_range(nest->evolution, symbol.value, &least, &greatest) && greatest < SIZE;
    return is_small ? (double)greatest : SIZE;
}
