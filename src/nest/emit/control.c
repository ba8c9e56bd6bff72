/* Branches and counted loops. */
#include "nest/emit/emitter.h"

#include "bridge/metadata.h"
#include "formats/loop_properties.h"

LLVMBasicBlockRef open_if(Emitter *e, LLVMValueRef condition) {
    if (!condition)
        return NULL;
    LLVMBasicBlockRef then = new_block(e, "nest.then"), end = new_block(e, "nest.end");
    LLVMBuildCondBr(e->builder, condition, then, end);
    LLVMPositionBuilderAtEnd(e->builder, then);
    return end;
}

void close_if(Emitter *e, LLVMBasicBlockRef end) {
    if (!end)
        return;
    LLVMBuildBr(e->builder, end);
    LLVMMoveBasicBlockBefore(end, e->last_block);
    LLVMPositionBuilderAtEnd(e->builder, end);
}

LLVMBasicBlockRef open_else(Emitter *e, LLVMBasicBlockRef end) {
    LLVMBasicBlockRef join = new_block(e, "nest.join");
    LLVMBuildBr(e->builder, join);
    LLVMMoveBasicBlockBefore(end, e->last_block);
    LLVMPositionBuilderAtEnd(e->builder, end);
    return join;
}

Counted open_loop(Emitter *e, const SourceLoop *source, Range range, int64_t step) {
    LLVMBasicBlockRef before = LLVMGetInsertBlock(e->builder), header = new_block(e, "nest.loop");
    LLVMBuildBr(e->builder, header);
    LLVMPositionBuilderAtEnd(e->builder, header);
    LLVMValueRef counter = LLVMBuildPhi(e->builder, e->word, "");
    ir_add_incoming(counter, range.first, before);
    vec_push(e->arena, &e->made,
             (MadeLoop){header, source, e->role, e->depth, e->depth == 0, false});
    e->depth++;
    return (Counted){counter, range.last, step, header, source};
}

void close_loop(Emitter *e, Counted loop, LLVMMetadataRef id) {
    LLVMBasicBlockRef latch = LLVMGetInsertBlock(e->builder), after = new_block(e, "nest.after");
    LLVMValueRef next = emit_offset(e, loop.counter, loop.step);
    ir_add_incoming(loop.counter, next, latch);
    LLVMValueRef goes_on = loop.step == 1
                               ? LLVMBuildICmp(e->builder, LLVMIntNE, loop.counter, loop.last, "")
                               : emit_at_most(e, next, loop.last);
    md_attach(LLVMBuildCondBr(e->builder, goes_on, loop.header, after), loop_id_kind(), id);
    LLVMPositionBuilderAtEnd(e->builder, after);
    e->depth--;
}

LLVMMetadataRef id_for_loop(Emitter *e, const SourceLoop *source, LoopFuture future) {
    LLVMMetadataRef id = loop_id_with(e->context, source->id, LOOP_REORDERED, NULL, 0);
    if (future != LEAVE_OPEN)
        id = loop_id_with_number(e->context, id, LOOP_IS_VECTORIZED, 1);
    if (future == LEAVE_AS_IT_IS)
        id = loop_id_with(e->context, id, "llvm.loop.unroll.disable", NULL, 0);
    return id;
}
