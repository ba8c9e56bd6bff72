/* Emit the operations on a compaction's queue. */
#include "vectorize/emit/queue.h"

enum { WORDS = 8 }; /* of 32 bits, in one permutation */

/* For each mask of `WORDS / words_each` lanes: the words of the lanes that are on, in order. */
static LLVMValueRef packing_table(Emitter *e, unsigned words_each) {
    const char *name = words_each == 1 ? "weft.packings.32" : "weft.packings.64";
    LLVMModuleRef module = LLVMGetGlobalParent(e->plan->function);
    LLVMValueRef table = LLVMGetNamedGlobal(module, name);
    if (table)
        return table;

    unsigned masks = 1U << (WORDS / words_each);
    char *orders = NEW_ARRAY(e->plan->arena, char, WORDS *masks);
    for (unsigned mask = 0; mask < masks; mask++)
        for (unsigned word = 0, packed = 0; word < WORDS; word++)
            if (mask >> (word / words_each) & 1)
                orders[mask * WORDS + packed++] = (char)word;
    LLVMValueRef bytes = LLVMConstStringInContext2(e->plan->context, orders, masks * WORDS, true);
    table = LLVMAddGlobal(module, LLVMTypeOf(bytes), name);
    LLVMSetInitializer(table, bytes);
    LLVMSetGlobalConstant(table, true);
    LLVMSetLinkage(table, LLVMPrivateLinkage);
    LLVMSetUnnamedAddress(table, LLVMGlobalUnnamedAddr);
    LLVMSetAlignment(table, WORDS);
    return table;
}

static LLVMValueRef emit_population(Emitter *e, LLVMValueRef bits) {
    LLVMTypeRef type = LLVMTypeOf(bits);
    return emit_intrinsic(e, "llvm.ctpop", &type, 1, &bits, 1);
}

static LLVMValueRef emit_bits(Emitter *e, LLVMValueRef mask, LLVMTypeRef type) {
    LLVMTypeRef packed = int_type(e->plan, LLVMGetVectorSize(LLVMTypeOf(mask)));
    return BUILD(e, ZExtOrBitCast, BUILD(e, BitCast, mask, packed), type);
}

static LLVMValueRef mask_part(Emitter *e, const Inst *mask, unsigned part) {
    return mask ? part_of(e, mask, part) : LLVMConstAllOnes(vector_type(e, int_type(e->plan, 1)));
}

static LLVMValueRef emit_idle_lanes(Emitter *e, const Inst *inst) {
    LLVMValueRef idle = const_int(inst->type, lanes_of(e->layout));
    for (unsigned part = 0; part < e->layout.parts; part++) {
        LLVMValueRef bits = emit_bits(e, mask_part(e, inst->mask, part), inst->type);
        idle = BUILD(e, Sub, idle, emit_population(e, bits));
    }
    return idle;
}

/* Moves the lanes of `piece` that `bits` selects to its front. */
static LLVMValueRef emit_packed(Emitter *e, LLVMValueRef piece, unsigned words_each,
                                LLVMValueRef bits) {
    LLVMTypeRef word = int_type(e->plan, 32), order = LLVMVectorType(int_type(e->plan, 8), WORDS);
    unsigned count = LLVMGetVectorSize(LLVMTypeOf(piece)) * words_each;
    LLVMValueRef words = BUILD(e, BitCast, BUILD(e, Freeze, piece), LLVMVectorType(word, count));
    if (count < WORDS)
        words = emit_pick(e, words, words, WORDS, 0, 1);
    LLVMValueRef row = BUILD(e, GEP2, order, packing_table(e, words_each), &bits, 1);
    LLVMValueRef indices = BUILD(e, ZExt, BUILD(e, Load2, order, row), LLVMTypeOf(words));
    LLVMValueRef packed = emit_permuted(e, words, indices);
    return count < WORDS ? emit_pick(e, packed, NULL, count, 0, 1) : packed;
}

/* Whole registers are stored, which reach no further than the entries that were just taken. */
static LLVMValueRef emit_column(Emitter *e, const Inst *value, const Inst *mask,
                                LLVMValueRef buffer, LLVMValueRef end) {
    unsigned words_each = type_bits(e->plan, value->type) / 32, width = e->layout.width;
    unsigned lanes = width < WORDS / words_each ? width : WORDS / words_each;
    for (unsigned first = 0; first < lanes_of(e->layout); first += lanes) {
        unsigned part = first / width;
        int offset = (int)(first % width);
        LLVMValueRef on = emit_pick(e, mask_part(e, mask, part), NULL, lanes, offset, 1);
        LLVMValueRef bits = emit_bits(e, on, LLVMTypeOf(end));
        LLVMValueRef piece = emit_pick(e, part_of(e, value, part), NULL, lanes, offset, 1);
        LLVMValueRef packed = emit_packed(e, piece, words_each, bits);
        LLVMValueRef address = BUILD(e, GEP2, value->type, buffer, &end, 1);
        LLVMSetAlignment(LLVMBuildStore(e->builder, packed, address), 4);
        end = BUILD(e, Add, end, emit_population(e, bits));
    }
    return end;
}

static void emit_enqueue(Emitter *e, const Inst *enqueue) {
    LLVMValueRef length = BUILD(e, Load2, int_type(e->plan, 64), e->queue->length);
    LLVMValueRef end = length;
    unsigned column = 0;
    vec_each (buffer, e->plan->buffers)
        if (buffer.kind == BUFFER_COLUMN)
            end = emit_column(e, operand(enqueue, column++), enqueue->mask,
                              e->queue->buffers[buffer_index], length);
    LLVMBuildStore(e->builder, end, e->queue->length);
}

void emit_queue_inst(Emitter *e, const Inst *inst) {
    LLVMValueRef *result = new_parts(e, inst);
    if (inst->op == OP_BUFFER)
        *result = e->queue->buffers[inst->detail];
    else if (inst->op == OP_SLOT)
        *result = e->queue->slot;
    else if (inst->op == OP_PERIOD)
        *result = const_int(inst->type, e->queue->period);
    else if (inst->op == OP_PATIENCE)
        *result = e->queue->patience;
    else if (inst->op == OP_IDLE_LANES)
        *result = emit_idle_lanes(e, inst);
    else
        emit_enqueue(e, inst);
}
