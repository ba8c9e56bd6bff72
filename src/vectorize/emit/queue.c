/* Emit the operations on a compaction's queue. */
#include "vectorize/emit/queue.h"

#include "vectorize/emit/packing.h"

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
        idle = BUILD(e, Sub, idle, ir_build_unary(e->builder, "llvm.ctpop", bits));
    }
    return idle;
}

/* Whole registers are stored, which reach no further than the entries that were just taken. */
static void emit_enqueue(Emitter *e, const Inst *enqueue) {
    LLVMValueRef length = BUILD(e, Load2, int_type(e->plan, 64), e->queue->length);
    LLVMValueRef end = length;
    LLVMValueRef *mask = NEW_ARRAY(e->plan->arena, LLVMValueRef, e->layout.parts);
    for (unsigned part = 0; part < e->layout.parts; part++)
        mask[part] = mask_part(e, enqueue->mask, part);
    unsigned column = 0;
    vec_each (buffer, e->plan->buffers)
        if (buffer.kind == BUFFER_COLUMN)
            end = emit_packed_store(e, operand(enqueue, column++), mask,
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
