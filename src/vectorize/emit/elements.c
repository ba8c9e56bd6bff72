#include "vectorize/emit/elements.h"

#include "plan/classes.h"
#include "report/metadata.h"
#include "target/permutes.h"

#include <stdlib.h>

Stepper stepper_at(const Emitter *e) {
    return (Stepper){e->plan->arena, e->plan->search,
                     e->builder,     e->preheader,
                     e->successor,   .mark_kind = report_mark_kind(e->plan->context)};
}

static int64_t stride_of_stream(const Emitter *e, unsigned stream) {
    return e->plan->searched.items[stream].stride;
}

/* A guarded stream that is never read may start anywhere, or nowhere. If LLVM saw what the others
 * start from, it would make a loop around the search keep count of all that follows from them. */
void emit_starts(Emitter *e) {
    vec_each (array, e->plan->searched) {
        LLVMValueRef start = BUILD(e, Freeze, scalar_of(e, array.start));
        if (!type_is_pointer(LLVMTypeOf(start)))
            start = BUILD(e, IntToPtr, start, LLVMPointerTypeInContext(e->plan->context, 0));
        e->window->starts[array_index] =
            ir_loop_parent(e->plan->loop) ? build_opaque(e->builder, start) : start;
    }
}

static LLVMValueRef emit_address(Emitter *e, unsigned stream, LLVMValueRef position) {
    return emit_induction(e, e->window->starts[stream], const_count(e, stride_of_stream(e, stream)),
                          position);
}

LLVMValueRef emit_depth_in_block(Emitter *e, unsigned stream, LLVMValueRef position) {
    int64_t stride = stride_of_stream(e, stream);
    LLVMValueRef address =
        BUILD(e, PtrToInt, emit_address(e, stream, position), LLVMTypeOf(position));
    if (stride < 0)
        address = BUILD(e, Sub, const_count(e, stride), address);
    return BUILD(e, And, address, const_count(e, llabs(stride) * e->layout.width - 1));
}

static LLVMValueRef emit_lowest_address(Emitter *e, unsigned stream, LLVMValueRef position) {
    int64_t stride = stride_of_stream(e, stream);
    return emit_offset_by(e, emit_address(e, stream, position),
                          stride < 0 ? stride * (e->layout.width - 1) : 0);
}

static LLVMValueRef emit_block_at(Emitter *e, unsigned stream, LLVMValueRef address) {
    unsigned width = e->layout.width, bytes = (unsigned)llabs(stride_of_stream(e, stream));
    LLVMValueRef block = BUILD(e, Load2, vector_type(e, int_type(e->plan, 8 * bytes)), address);
    LLVMSetAlignment(block, width * bytes);
    LLVMSetVolatile(block, true); /* keeps LLVM from concluding anything about the object's size */
    block = BUILD(e, Freeze, block);
    if (stride_of_stream(e, stream) < 0 && !e->window->is_mirrored)
        block = emit_pick(e, block, NULL, width, (int)width - 1, -1);
    if (stream == 0)
        return block;
    LLVMValueRef by =
        BUILD(e, And, BUILD(e, Neg, e->window->cuts[stream]), const_count(e, width - 1));
    return build_rotation((Permuter){&e->plan->machine, e->builder}, block,
                          BUILD(e, Trunc, by, int_type(e->plan, 32)));
}

LLVMValueRef emit_stream_block(Emitter *e, unsigned stream, LLVMValueRef position) {
    return emit_block_at(e, stream, emit_lowest_address(e, stream, position));
}

LLVMValueRef emit_block_position(Emitter *e, unsigned stream) {
    LLVMValueRef cut = e->window->cuts[stream];
    LLVMValueRef has_begun = BUILD(e, ICmp, LLVMIntULE, cut, e->window->from);
    LLVMValueRef earlier = BUILD(e, Sub, cut, const_count(e, e->layout.width));
    return BUILD(e, Add, e->first, BUILD(e, Select, has_begun, cut, earlier));
}

LLVMValueRef emit_tested_bits(Emitter *e, const Inst *mask) {
    LLVMValueRef bits = BUILD(e, ZExt, emit_mask_bits(e, mask), int_type(e->plan, 64));
    /* Valgrind can tell that a register is not zero, whatever its unset bits; but not from the
     * flags of `vtestps` or `andn`, which LLVM would use. */
    return build_opaque(e->builder, BUILD(e, And, bits, e->window->tested));
}

/* The source is sure to read the block if a lane wants it before any lane leaves. If none does,
 * the lanes that count have no use for it, and read the first stream's instead. */
static LLVMValueRef emit_guarded_block(Emitter *e, const Inst *element) {
    unsigned stream = stream_of(element);
    LLVMValueRef decided = BUILD(e, Or, emit_tested_bits(e, operand(element, 1)),
                                 const_count(e, INT64_C(1) << e->layout.width));
    LLVMValueRef wanted =
        BUILD(e, LShr, emit_tested_bits(e, operand(element, 0)), emit_first_set(e, decided));
    LLVMValueRef own = emit_lowest_address(e, stream, emit_block_position(e, stream));
    LLVMValueRef spare = emit_lowest_address(e, 0, e->first);
    if (llabs(stride_of_stream(e, stream)) > llabs(stride_of_stream(e, 0))) {
        unsigned bytes = (unsigned)llabs(stride_of_stream(e, stream)) * e->layout.width;
        LLVMTypeRef types[] = {LLVMTypeOf(spare), int_type(e->plan, 64)};
        spare = emit_intrinsic(e, "llvm.ptrmask", types, 2,
                               (LLVMValueRef[]){spare, const_count(e, -(int64_t)bytes)}, 2);
    }
    return emit_block_at(
        e, stream, BUILD(e, Select, BUILD(e, Trunc, wanted, int_type(e->plan, 1)), own, spare));
}

static LLVMValueRef emit_elements(Emitter *e, const Inst *element) {
    const Window *window = e->window;
    unsigned width = e->layout.width;
    LLVMValueRef block = element->operands.count > 0 ? emit_guarded_block(e, element)
                                                     : window->blocks[stream_of(element)];
    if (behind_of(element) > 0)
        block = emit_pick(e, window->before, block, width, (int)(width - behind_of(element)), 1);
    LLVMOpcode cast = type_is_pointer(element->type) ? LLVMIntToPtr : LLVMBitCast;
    return BUILD(e, Cast, cast, block, vector_type(e, element->type));
}

static LLVMValueRef emit_membership(Emitter *e, LLVMValueRef members, LLVMValueRef bytes) {
    enum { BITS = 8 };
    Permuter p = {&e->plan->machine, e->builder};
    LLVMTypeRef byte = int_type(e->plan, BITS);
    LLVMValueRef powers[2 * BITS];
    for (unsigned i = 0; i < COUNT_OF(powers); i++)
        powers[i] = const_int(byte, 1 << i % BITS);
    bytes = BUILD(e, Freeze, bytes);
    LLVMValueRef row =
        build_lookup(p, members, BUILD(e, LShr, bytes, emit_splat(e, const_int(byte, 3))));
    LLVMValueRef bit = build_lookup(p, LLVMConstVector(powers, COUNT_OF(powers)),
                                    BUILD(e, And, bytes, emit_splat(e, const_int(byte, 7))));
    return BUILD(e, IsNotNull, BUILD(e, And, row, bit));
}

static void emit_count(Emitter *e, const Inst *count) {
    LLVMValueRef slot = e->slots[count->detail].scalar, bits = emit_mask_bits(e, operand(count, 0));
    LLVMTypeRef type = LLVMGetAllocatedType(slot);
    LLVMValueRef more =
        BUILD(e, IntCast2, ir_build_unary(e->builder, "llvm.ctpop", bits), type, false);
    LLVMBuildStore(e->builder, BUILD(e, Add, BUILD(e, Load2, type, slot), more), slot);
}

static void emit_last_lane(Emitter *e, const Inst *last) {
    LLVMValueRef slot = e->slots[last->detail].scalar, bits = emit_mask_bits(e, operand(last, 0));
    LLVMValueRef lane = BUILD(e, ZExt, emit_last_set(e, bits), LLVMTypeOf(e->first));
    Stepper stepper = stepper_at(e);
    LLVMValueRef value = build_value(&stepper, last->origin, BUILD(e, Add, e->first, lane));
    LLVMValueRef old = BUILD(e, Load2, LLVMTypeOf(value), slot);
    LLVMBuildStore(e->builder, BUILD(e, Select, BUILD(e, IsNull, bits), old, value), slot);
}

void emit_element_inst(Emitter *e, const Inst *inst) {
    if (inst->op == OP_COUNT_LANES)
        emit_count(e, inst);
    else if (inst->op == OP_LAST_LANE)
        emit_last_lane(e, inst);
    else if (inst->op == OP_ELEMENT)
        new_parts(e, inst)[0] = emit_elements(e, inst);
    else
        new_parts(e, inst)[0] =
            emit_membership(e, e->window->classes[inst->detail], part_of(e, operand(inst, 0), 0));
}
