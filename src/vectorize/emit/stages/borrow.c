#include "vectorize/emit/stages/borrow.h"

#include "shelf/shelf.h"
#include "vectorize/cost/stack_budget.h"
#include "vectorize/pass/pass.h"

typedef struct {
    LLVMValueRef name, size; /* for one lane */
    LLVMValueRef start;
} Share;

typedef VEC(Share) ShareVec;

/* Each stage has a plan of its own, which may have narrowed the array or not. */
static int64_t most_bytes(const Candidate *candidate, LLVMValueRef name) {
    int64_t most = 0;
    for (unsigned i = 0; i < candidate->stage_count; i++)
        each_inst (array, candidate->stages[i].plan->entry)
            if (array->op == OP_PRIVATE && array->origin == name && array->detail > most)
                most = array->detail;
    return most;
}

static ShareVec find_shares(Emitter *e, const Scratch *scratch, const Candidate *candidate) {
    Arena *arena = e->plan->arena;
    ShareVec shares = {0};
    vec_each (area, scratch->areas)
        if (!area->is_on_stack)
            vec_push(
                arena, &shares,
                (Share){area->name, .size = BUILD(e, Freeze, map_get(e->invariants, area->size))});
    const Stage *first = &candidate->stages[0];
    if (lanes_of(first->layout) <= lanes_that_fit_stack(first->plan))
        return shares;
    each_inst (array, first->plan->entry)
        if (array->op == OP_PRIVATE && array->detail > 0)
            vec_push(arena, &shares,
                     (Share){array->origin,
                             .size = const_count(e, most_bytes(candidate, array->origin))});
    return shares;
}

LLVMValueRef emit_borrow(Emitter *e, const Scratch *scratch, const Candidate *candidate,
                         LLVMBasicBlockRef failed) {
    ShareVec shares = find_shares(e, scratch, candidate);
    if (shares.count == 0)
        return NULL;
    LLVMValueRef end = const_count(e, SHELF_HEADER);
    LLVMValueRef lanes = const_count(e, lanes_of(candidate->stages[0].layout));
    vec_each (share, shares) {
        end = BUILD(e, Add, end, const_count(e, PRIVATE_MARGIN + CACHE_LINE - 1));
        end = shares.items[share_index].start = BUILD(e, And, end, const_count(e, -CACHE_LINE));
        end = BUILD(e, Add, end, BUILD(e, Mul, share.size, lanes));
    }
    LLVMValueRef block = build_borrow(e->builder, end);
    emit_go_on_if(e, BUILD(e, IsNotNull, block), failed);
    vec_each (share, shares)
        map_put(e->plan->arena, &e->borrowed, share.name, emit_offset(e, block, share.start));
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
