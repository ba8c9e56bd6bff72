/* Emit the vector loop of a search.
 *
 * A search writes nothing, so a vector that would run into another page, or past the last
 * iteration, steps back over lanes that were tested already. The scalar loop then repeats the
 * iteration that leaves, and so computes whatever is needed after it. */
#include "vectorize/emitter.h"

#include <stdlib.h>

/* How many elements, from the one for iteration `done` on, lie in the same page. */
static LLVMValueRef emit_room(Emitter *e, SearchedArray array, LLVMValueRef done) {
    LLVMBuilderRef builder = e->builder;
    LLVMTypeRef type = int_type(e->plan, 64);
    LLVMValueRef address =
        LLVMBuildAdd(builder, LLVMBuildPtrToInt(builder, scalar_of(e, array.start), type, ""),
                     LLVMBuildMul(builder, done, const_int(type, array.stride), ""), "");
    LLVMValueRef before = LLVMBuildAnd(builder, address, const_int(type, SMALLEST_PAGE - 1), "");
    LLVMValueRef bytes = array.stride > 0
                             ? LLVMBuildSub(builder, const_int(type, SMALLEST_PAGE), before, "")
                             : LLVMBuildSub(builder, before, const_int(type, array.stride), "");
    return LLVMBuildUDiv(builder, bytes, const_int(type, llabs(array.stride)), "");
}

LLVMBasicBlockRef emit_search(Emitter *e, LLVMValueRef trips, LLVMValueRef progress) {
    LLVMBuilderRef builder = e->builder;
    LLVMTypeRef type = int_type(e->plan, 64);
    LLVMValueRef lanes = const_int(type, lanes_of(e->layout));
    LLVMBasicBlockRef header = emit_block(e, "weft.search");
    LLVMBasicBlockRef edge = emit_block(e, "weft.edge"), body = emit_block(e, "weft.vector");
    LLVMBasicBlockRef latch = emit_block(e, "weft.again"), found = emit_block(e, "weft.found");
    LLVMBasicBlockRef after = emit_block(e, "weft.next");
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntUGE, trips, lanes, ""), header, after);

    LLVMPositionBuilderAtEnd(builder, header);
    LLVMValueRef done = LLVMBuildLoad2(builder, type, progress, "");
    LLVMValueRef room = LLVMBuildSub(builder, trips, done, "");
    vec_each (array, e->plan->searched)
        room = emit_umin(e, room, emit_room(e, array, done));
    LLVMValueRef has_room = LLVMBuildICmp(builder, LLVMIntUGE, room, lanes, "");
    set_branch_chance(e, LLVMBuildCondBr(builder, has_room, body, edge), 0.99);

    LLVMPositionBuilderAtEnd(builder, edge);
    LLVMValueRef end = LLVMBuildAdd(builder, done, room, "");
    LLVMValueRef stepped_back = LLVMBuildSub(builder, end, lanes, "");
    LLVMBuildCondBr(builder,
                    LLVMBuildAnd(builder, LLVMBuildIsNotNull(builder, room, ""),
                                 LLVMBuildICmp(builder, LLVMIntUGE, end, lanes, ""), ""),
                    body, after);

    LLVMPositionBuilderAtEnd(builder, body);
    e->first = LLVMBuildPhi(builder, type, "weft.index");
    LLVMAddIncoming(e->first, (LLVMValueRef[]){done, stepped_back},
                    (LLVMBasicBlockRef[]){header, edge}, 2);
    LLVMBasicBlockRef after_stage = e->successor;
    e->successor = latch;
    emit_plan(e, &(EmittedLoopVec){0});
    e->successor = after_stage;
    LLVMBuildCondBr(builder, emit_any(e, e->leaves), found, latch);

    LLVMPositionBuilderAtEnd(builder, latch);
    LLVMBuildStore(builder, LLVMBuildAdd(builder, e->first, lanes, ""), progress);
    mark_vector_loop(e->plan->context, LLVMBuildBr(builder, header), ir_loop_id(e->plan->loop));

    LLVMPositionBuilderAtEnd(builder, found);
    LLVMValueRef lane = emit_first_set(e, emit_mask_bits(e, e->leaves));
    LLVMBuildStore(
        builder,
        LLVMBuildAdd(builder, e->first, LLVMBuildIntCast2(builder, lane, type, false, ""), ""),
        progress);
    LLVMBuildBr(builder, after);
    LLVMPositionBuilderAtEnd(builder, after);
    return header;
}
