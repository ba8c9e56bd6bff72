/* Load for lanes that are off, where the target has no masked load and that is provably harmless.
 *
 * It is if all lanes lie between two addresses that the source reads in one object, or if they lie
 * in aligned blocks each of which holds a lane that is on. */
#include "vectorize/emit/idle_reads.h"

#include "vectorize/cost/access_method.h"
#include "vectorize/emit/addresses.h"

static LLVMValueRef emit_are_ends_on(Emitter *e, const Inst *mask) {
    LLVMValueRef bits = emit_mask_bits(e, mask), one = const_int(LLVMTypeOf(bits), 1);
    LLVMValueRef last = const_int(LLVMTypeOf(bits), lanes_of(e->layout) - 1);
    LLVMValueRef ends = BUILD(e, Or, one, BUILD(e, Shl, one, last));
    return BUILD(e, ICmp, LLVMIntEQ, BUILD(e, And, bits, ends), ends);
}

/* With no lane on, the address may be poison. */
static LLVMValueRef emit_first_address(Emitter *e, const Inst *load) {
    LLVMValueRef address = scalar_of(e, operand(load, 0));
    return BUILD(e, Freeze, BUILD(e, PtrToInt, address, offset_type(e->plan)));
}

/* The least and the greatest address that a load has read since its nest began: two stack slots. */
typedef struct {
    LLVMValueRef least, greatest;
} Extent;

static LLVMValueRef emit_is_within(Emitter *e, const Inst *load, Extent extent,
                                   LLVMValueRef first) {
    LLVMTypeRef type = LLVMTypeOf(first);
    LLVMValueRef reach = const_int(type, load->access.scale * (lanes_of(e->layout) - 1));
    LLVMValueRef last_start = BUILD(e, Sub, BUILD(e, Load2, type, extent.greatest), reach);
    return BUILD(e, And, BUILD(e, ICmp, LLVMIntUGE, first, BUILD(e, Load2, type, extent.least)),
                 BUILD(e, ICmp, LLVMIntULE, first, last_start));
}

/* Inner loops mostly stay within what earlier vectors have read, and then need not wait for their
 * mask. The extent starts empty, with its greatest address just far enough from 0. */
static void emit_test_of_extent(Emitter *e, const Inst *load, LLVMBasicBlockRef inside,
                                LLVMBasicBlockRef outside) {
    LLVMValueRef first = emit_first_address(e, load);
    LLVMTypeRef type = LLVMTypeOf(first);
    LLVMValueRef step = const_int(type, load->access.scale);
    Extent extent = {
        emit_variable(e, const_int(type, -1), e->preheader),
        emit_variable(e, const_int(type, load->access.scale * lanes_of(e->layout)), e->preheader)};
    LLVMBasicBlockRef beyond = emit_block(e, "weft.beyond");
    set_branch_chance(
        e, LLVMBuildCondBr(e->builder, emit_is_within(e, load, extent, first), inside, beyond),
        0.95);

    LLVMPositionBuilderAtEnd(e->builder, beyond);
    LLVMValueRef bits = emit_mask_bits(e, load->mask);
    emit_go_on_if(e, BUILD(e, IsNotNull, bits), outside);
    LLVMValueRef lanes[] = {emit_first_set(e, bits), emit_last_set(e, bits)};
    for (unsigned i = 0; i < COUNT_OF(lanes); i++)
        lanes[i] = emit_induction(e, first, step, BUILD(e, IntCast2, lanes[i], type, false));
    emit_update(e, "llvm.umin", extent.least, lanes[0]);
    emit_update(e, "llvm.umax", extent.greatest, lanes[1]);
    LLVMBuildCondBr(e->builder, emit_is_within(e, load, extent, first), inside, outside);
}

unsigned emit_test_for_no_mask(Emitter *e, const Inst *access, LLVMBasicBlockRef unmasked,
                               LLVMBasicBlockRef masked) {
    bool may_load_idle = may_load_idle_lanes(e->plan, access);
    if (may_load_idle && access->flags & ONE_OBJECT && access->block->region &&
        access->access.scale > 0 && !e->may_free_memory) {
        emit_test_of_extent(e, access, unmasked, masked);
        return 0;
    }
    LLVMValueRef test =
        may_load_idle ? emit_are_ends_on(e, access->mask) : emit_all(e, access->mask);
    unsigned block_lanes = lanes_in_readable_block(e->plan, access, e->layout.width);
    if (block_lanes > 0) {
        LLVMValueRef low_bits =
            const_int(offset_type(e->plan), block_lanes * access->access.scale - 1);
        LLVMValueRef offset = BUILD(e, And, emit_first_address(e, access), low_bits);
        test = BUILD(e, Or, BUILD(e, IsNull, offset), test);
    }
    set_branch_chance(e, LLVMBuildCondBr(e->builder, test, unmasked, masked),
                      chance_of_needing_no_mask(e->plan, access));
    return block_lanes;
}

/* A block in which no lane is on is read from a scratch slot. */
LLVMValueRef *emit_aligned_blocks(Emitter *e, const Inst *load, unsigned block_lanes) {
    LLVMValueRef *results = NEW_ARRAY(e->plan->arena, LLVMValueRef, e->layout.parts);
    unsigned count = e->layout.width / block_lanes;
    LLVMValueRef *blocks = NEW_ARRAY(e->plan->arena, LLVMValueRef, count);
    e->reads_past_objects = true;
    for (unsigned part = 0; part < e->layout.parts; part++) {
        for (unsigned i = 0; i < count; i++) {
            LLVMValueRef on = emit_pick(e, part_of(e, load->mask, part), NULL, block_lanes,
                                        (int)(i * block_lanes), 1);
            on = BUILD(e, BitCast, on, int_type(e->plan, block_lanes));
            LLVMValueRef address =
                emit_offset_by(e, scalar_of(e, operand(load, 0)),
                               load->access.scale * (part * count + i) * block_lanes);
            address = BUILD(e, Select, BUILD(e, IsNotNull, on), address, emit_scratch(e, load));
            blocks[i] = emit_load(e, load, LLVMVectorType(load->type, block_lanes), address);
        }
        results[part] = emit_concatenation(e, blocks, count);
    }
    e->reads_past_objects = false;
    return results;
}
