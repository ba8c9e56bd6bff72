#include "vectorize/emit/stages/borrow.h"

#include "shelf/shelf.h"
#include "vectorize/pass/pass.h"

LLVMValueRef emit_borrow(Emitter *e, const Scratch *scratch, unsigned lanes,
                         LLVMBasicBlockRef failed) {
    Arena *arena = e->plan->arena;
    LLVMValueRef end = const_count(e, SHELF_HEADER);
    LLVMValueRef *starts = NEW_ARRAY(arena, LLVMValueRef, scratch->areas.count);
    bool needs_block = false;
    vec_each (area, scratch->areas) {
        if (area->is_on_stack)
            continue;
        needs_block = true;
        end = BUILD(e, Add, end, const_count(e, PRIVATE_MARGIN + CACHE_LINE - 1));
        starts[area_index] = BUILD(e, And, end, const_count(e, -CACHE_LINE));
        LLVMValueRef size = BUILD(e, Freeze, map_get(e->invariants, area->size));
        end = BUILD(e, Add, starts[area_index], BUILD(e, Mul, size, const_count(e, lanes)));
    }
    if (!needs_block)
        return NULL;
    LLVMValueRef block = build_borrow(e->builder, end);
    emit_go_on_if(e, BUILD(e, IsNotNull, block), failed);
    vec_each (area, scratch->areas)
        if (!area->is_on_stack)
            map_put(arena, &e->borrowed, area->name, emit_offset(e, block, starts[area_index]));
    return block;
}

LLVMBasicBlockRef emit_way_out(Emitter *e, LLVMValueRef block, LLVMBasicBlockRef next) {
    if (!block)
        return next;
    LLVMBasicBlockRef current = LLVMGetInsertBlock(e->builder), way = emit_block(e, "weft.leave");
    LLVMPositionBuilderAtEnd(e->builder, way);
    build_give_back(e->builder, block);
    LLVMBuildBr(e->builder, next);
    LLVMPositionBuilderAtEnd(e->builder, current);
    return way;
}
