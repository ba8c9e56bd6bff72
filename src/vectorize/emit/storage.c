#include "vectorize/emit/storage.h"

#include "bridge/ir.h"
#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "report/locations.h"

enum { MOST_IN_FRAME = 256 }; /* bytes */

static unsigned mark_kind(LLVMValueRef inst) {
    static const char kind[] = "weft.storage";
    return md_kind(ir_context(inst), kind);
}

static LLVMValueRef emit_on_pointer(Emitter *e, const char *name, LLVMValueRef pointer) {
    LLVMTypeRef type = LLVMPointerTypeInContext(e->plan->context, 0);
    return emit_intrinsic(e, name, &type, 1, &pointer, pointer != NULL);
}

void open_storage(Emitter *e) {
    e->stack_mark = emit_on_pointer(e, "llvm.stacksave", NULL);
    md_attach(e->stack_mark, mark_kind(e->stack_mark),
              LLVMMDNodeInContext2(e->plan->context, NULL, 0));
    e->storage = e->lane_arrays = (ValueVec){0};
    e->private_storage = (Map){0};
    e->scratch = NULL;
}

LLVMValueRef emit_storage(Emitter *e, LLVMTypeRef type, unsigned count) {
    vec_push(e->plan->arena, &e->storage, emit_stack_slot(e, type, count));
    return vec_last(e->storage);
}

void close_storage(Emitter *e) {
    LLVMBasicBlockRef end = LLVMGetInsertBlock(e->builder);
    LLVMPositionBuilderBefore(e->builder, LLVMGetNextInstruction(e->stack_mark));
    LLVMSetCurrentDebugLocation2(e->builder, ir_loop_location(e->plan->loop));
    vec_each (slot, e->storage)
        emit_on_pointer(e, "llvm.lifetime.start", slot);
    LLVMPositionBuilderAtEnd(e->builder, end);
    vec_each (slot, e->storage)
        emit_on_pointer(e, "llvm.lifetime.end", slot);
    emit_on_pointer(e, "llvm.stackrestore", e->stack_mark);
}

static void erase_calls_on(Arena *arena, LLVMValueRef pointer, const char *prefix) {
    ValueVec calls = {0};
    each_ir_use (use, pointer)
        if (ir_calls(LLVMGetUser(use), prefix))
            vec_push(arena, &calls, LLVMGetUser(use));
    vec_each (call, calls)
        LLVMInstructionEraseFromParent(call);
}

/* With a count that LLVM can see, it would be part of the frame again if its block came first. */
static void allocate_after(Arena *arena, LLVMValueRef mark, ValueVec slots) {
    vec_each (slot, slots)
        erase_calls_on(arena, slot, "llvm.lifetime.");
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(mark));
    LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(mark));
    LLVMValueRef one =
        build_opaque(builder, const_int(LLVMInt64TypeInContext(ir_context(mark)), 1));
    vec_each (slot, slots) {
        LLVMValueRef moved = LLVMBuildArrayAlloca(builder, LLVMGetAllocatedType(slot), one, "");
        LLVMSetAlignment(moved, LLVMGetAlignment(slot));
        LLVMReplaceAllUsesWith(slot, moved);
        LLVMInstructionEraseFromParent(slot);
    }
    LLVMDisposeBuilder(builder);
}

static void settle(Arena *arena, LLVMValueRef mark) {
    ValueVec slots = {0};
    uint64_t bytes = 0;
    for (LLVMValueRef start = LLVMGetNextInstruction(mark); ir_calls(start, "llvm.lifetime.start");
         start = LLVMGetNextInstruction(start)) {
        vec_push(arena, &slots, LLVMGetOperand(start, 0));
        bytes += ir_static_alloca_bytes(vec_last(slots));
    }
    md_attach(mark, mark_kind(mark), NULL);
    if (bytes > MOST_IN_FRAME) {
        allocate_after(arena, mark, slots);
    } else {
        erase_calls_on(arena, mark, "llvm.stackrestore");
        LLVMInstructionEraseFromParent(mark);
    }
}

void settle_storage(Arena *arena, LLVMValueRef function) {
    ValueVec marks = {0};
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            if (LLVMIsACallInst(inst) && md_attached(inst, mark_kind(inst)))
                vec_push(arena, &marks, inst);
    vec_each (mark, marks)
        settle(arena, mark);
}
