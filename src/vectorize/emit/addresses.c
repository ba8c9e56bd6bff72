/* Emit the addresses of an access: its base, a vector of pointers, or a scalar for each lane. */
#include "vectorize/emit/addresses.h"

#include "vectorize/cost/access_method.h"
#include "vectorize/emit/lane_arrays.h"
#include "vectorize/emit/storage.h"

static int64_t position_in_group(const Inst *access) {
    int64_t position = 0;
    while (access->access.group->fields.items[position] != access)
        position++;
    return position;
}

/* In a group, only the leader's address is sure to have been computed by now. */
LLVMValueRef emit_base(Emitter *e, const Inst *access, unsigned part) {
    if (!access->access.group)
        return part_of(e, operand(access, 0), part);
    const Inst *leader = access->access.group->leader;
    return emit_offset_by(e, part_of(e, operand(leader, 0), part),
                          (position_in_group(access) - position_in_group(leader)) *
                              type_bytes(e->plan, accessed_type(access)));
}

static LLVMValueRef emit_indexed(Emitter *e, const Inst *access, LLVMValueRef base,
                                 LLVMValueRef index) {
    int64_t scale = access->access.scale;
    if (scale > 0 && scale <= INT32_MAX)
        return BUILD(e, GEP2, LLVMArrayType2(int_type(e->plan, 8), (uint64_t)scale), base, &index,
                     1);
    LLVMValueRef factor = const_int(offset_type(e->plan), scale);
    if (LLVMGetTypeKind(LLVMTypeOf(index)) == LLVMVectorTypeKind)
        factor = emit_splat(e, factor);
    index = BUILD(e, SExtOrBitCast, index, LLVMTypeOf(factor));
    return emit_offset(e, base, BUILD(e, Mul, index, factor));
}

static LLVMValueRef emit_pointers_from(Emitter *e, const Inst *access, LLVMValueRef base,
                                       unsigned part) {
    LLVMTypeRef type = offset_type(e->plan);
    switch (access->access.kind) {
    case ACCESS_STRIDED:
        return emit_offset(e, base, lane_steps(e, type, part, access->access.scale));
    case ACCESS_SPACED:
        return emit_offset(e, base,
                           BUILD(e, Mul, emit_splat(e, scalar_of(e, operand(access, 1))),
                                 lane_steps(e, type, part, 1)));
    case ACCESS_INDEXED:
        return emit_indexed(e, access, base, part_of(e, operand(access, 1), part));
    default:
        return base;
    }
}

LLVMValueRef emit_pointers(Emitter *e, const Inst *access, unsigned part) {
    return emit_pointers_from(e, access, emit_base(e, access, part), part);
}

/* Lanes that are off borrow the index of one that is on: of 32-bit ones the greatest, which is easy
 * to find. */
static LLVMValueRef emit_borrowed_index(Emitter *e, const Inst *index, const Inst *mask) {
    unsigned bits = type_bits(e->plan, index->type);
    if (bits > 32)
        return emit_splat(e, emit_last_active(e, index, mask));
    LLVMTypeRef type = vector_type(e, index->type);
    LLVMValueRef least = emit_splat(e, const_int(index->type, INT64_MIN >> (64 - bits))),
                 best = NULL;
    for (unsigned part = 0; part < e->layout.parts; part++) {
        LLVMValueRef own = BUILD(e, Select, part_of(e, mask, part), part_of(e, index, part), least);
        best =
            best ? emit_intrinsic(e, "llvm.smax", &type, 1, (LLVMValueRef[]){best, own}, 2) : own;
    }
    return emit_splat(e, emit_intrinsic(e, "llvm.vector.reduce.smax", &type, 1, &best, 1));
}

static LLVMValueRef *emit_filled(Emitter *e, const Inst *index, const Inst *mask,
                                 LLVMValueRef filler) {
    LLVMValueRef *parts = NEW_ARRAY(e->plan->arena, LLVMValueRef, e->layout.parts);
    for (unsigned part = 0; part < e->layout.parts; part++)
        parts[part] = BUILD(e, Select, part_of(e, mask, part), part_of(e, index, part), filler);
    return parts;
}

/* A branch skips this while all lanes are on, which keeps it off the path to the loads. */
static LLVMValueRef *emit_borrowing_anew(Emitter *e, const Inst *index, const Inst *mask) {
    LLVMBasicBlockRef from[] = {LLVMGetInsertBlock(e->builder), emit_block(e, "weft.borrow")};
    LLVMBasicBlockRef join = emit_block(e, "weft.indexed");
    LLVMBuildCondBr(e->builder, emit_all(e, mask), join, from[1]);
    LLVMPositionBuilderAtEnd(e->builder, from[1]);
    LLVMValueRef *parts = emit_filled(e, index, mask, emit_borrowed_index(e, index, mask));
    LLVMBuildBr(e->builder, join);

    LLVMPositionBuilderAtEnd(e->builder, join);
    for (unsigned part = 0; part < e->layout.parts; part++) {
        LLVMValueRef incoming[] = {part_of(e, index, part), parts[part]};
        parts[part] = BUILD(e, Phi, vector_type(e, index->type));
        LLVMAddIncoming(parts[part], incoming, from, 2);
    }
    return parts;
}

/* An index into a fixed table stays good, so the first one borrowed serves the whole loop. */
static LLVMValueRef *emit_borrowing_once(Emitter *e, const Inst *index, const Inst *mask) {
    LLVMBuilderRef builder = e->builder;
    LLVMTypeRef flag = int_type(e->plan, 1), type = vector_type(e, index->type);
    LLVMValueRef is_known = emit_variable(e, const_int(flag, false), e->preheader);
    LLVMValueRef filler = emit_variable(e, LLVMGetPoison(type), e->preheader);
    LLVMBasicBlockRef borrow = emit_block(e, "weft.borrow"), join = emit_block(e, "weft.indexed");
    set_branch_chance(e, LLVMBuildCondBr(builder, BUILD(e, Load2, flag, is_known), join, borrow),
                      0.999);
    LLVMPositionBuilderAtEnd(builder, borrow);
    LLVMBuildStore(builder, emit_borrowed_index(e, index, mask), filler);
    LLVMBuildStore(builder, const_int(flag, true), is_known);
    LLVMBuildBr(builder, join);
    LLVMPositionBuilderAtEnd(builder, join);
    return emit_filled(e, index, mask, BUILD(e, Load2, type, filler));
}

static LLVMValueRef *safe_indices_for(Emitter *e, const Inst *access) {
    const Inst *first = first_with_same_indices(access);
    LLVMValueRef *safe = map_get(&e->safe_indices, first);
    if (!safe) {
        const Inst *index = narrow_index(e->plan, access);
        safe = reads_fixed_table(access) && !e->may_free_memory
                   ? emit_borrowing_once(e, index, access->mask)
                   : emit_borrowing_anew(e, index, access->mask);
        map_put(e->plan->arena, &e->safe_indices, first, safe);
    }
    return safe;
}

/* Moving a lane to a scalar register is the slow step of a gather, so 32-bit indices go in pairs.
 */
static void emit_scalar_indices(Emitter *e, LLVMValueRef vector, LLVMValueRef *indices) {
    Plan *plan = e->plan;
    unsigned width = e->layout.width;
    LLVMTypeRef narrow = int_type(plan, 32), wide = int_type(plan, 64);
    if (LLVMTypeOf(vector) != vector_type(e, narrow) || width < 4 || offset_type(plan) != wide ||
        LLVMByteOrder(plan->layout) != LLVMLittleEndian) {
        for (unsigned i = 0; i < width; i++)
            indices[i] = emit_element(e, vector, i);
        return;
    }
    LLVMValueRef pairs =
        BUILD(e, BitCast, BUILD(e, Freeze, vector), LLVMVectorType(wide, width / 2));
    for (unsigned i = 0; i < width; i += 2) {
        LLVMValueRef pair = build_opaque(e->builder, emit_element(e, pairs, i / 2));
        indices[i] = BUILD(e, Trunc, pair, narrow);
        indices[i + 1] = BUILD(e, Trunc, BUILD(e, AShr, pair, const_int(wide, 32)), narrow);
    }
}

enum { SCRATCH_WORDS = 8 }; /* a struct of the most fields, or the widest register */

/* Valgrind loses track of unset bits in a register, even in lanes that are never used. */
static LLVMValueRef zeros_of_module(const Plan *plan) {
    static const char name[] = "weft.zeros";
    LLVMModuleRef module = LLVMGetGlobalParent(plan->function);
    LLVMValueRef zeros = LLVMGetNamedGlobal(module, name);
    if (zeros)
        return zeros;
    LLVMTypeRef type = LLVMArrayType2(int_type(plan, 64), SCRATCH_WORDS);
    zeros = LLVMAddGlobal(module, type, name);
    LLVMSetInitializer(zeros, LLVMConstNull(type));
    LLVMSetLinkage(zeros, LLVMPrivateLinkage);
    LLVMSetGlobalConstant(zeros, true);
    return zeros;
}

LLVMValueRef emit_scratch(Emitter *e, const Inst *access) {
    if (access->op != OP_LOAD && !e->scratch)
        e->scratch = emit_storage(e, int_type(e->plan, 64), SCRATCH_WORDS);
    LLVMValueRef scratch = access->op == OP_LOAD ? zeros_of_module(e->plan) : e->scratch;
    if (LLVMGetAlignment(scratch) < access->access.alignment)
        LLVMSetAlignment(scratch, access->access.alignment);
    return scratch;
}

/* Lanes that are off are pointed at a scratch slot, which is cheaper than a branch for each. */
static LLVMValueRef emit_safe_pointers(Emitter *e, const Inst *access, const Inst *mask,
                                       unsigned part) {
    /* This is often a path that is seldom taken, and LLVM would hoist its pointers out of it. */
    LLVMValueRef base = emit_base(e, access, part);
    base = access->access.kind == ACCESS_STRIDED ? build_opaque(e->builder, base) : base;
    return BUILD(e, Select, part_of(e, mask, part), emit_pointers_from(e, access, base, part),
                 emit_splat(e, emit_scratch(e, access)));
}

LLVMValueRef *emit_lane_addresses(Emitter *e, const Inst *access, const Inst *mask) {
    unsigned width = e->layout.width;
    AccessKind kind = access->access.kind;
    LLVMValueRef *addresses = NEW_ARRAY(e->plan->arena, LLVMValueRef, lanes_of(e->layout));
    bool borrows = mask && kind == ACCESS_INDEXED && access->op == OP_LOAD;
    LLVMValueRef *safe = borrows ? safe_indices_for(e, access) : NULL;

    for (unsigned part = 0; part < e->layout.parts; part++) {
        LLVMValueRef *own = addresses + part * width, base = emit_base(e, access, part);
        if (kind == ACCESS_POINTERS || (mask && !borrows)) {
            emit_scalar_indices(e, mask ? emit_safe_pointers(e, access, mask, part) : base, own);
        } else if (kind == ACCESS_INDEXED) {
            /* LLVM would add the moving part of the base to each lane's address in turn. */
            base = reads_fixed_table(access) ? base : build_opaque(e->builder, base);
            const Inst *index = narrow_index(e->plan, access);
            emit_scalar_indices(e, safe ? safe[part] : part_of(e, index, part), own);
            for (unsigned i = 0; i < width; i++)
                own[i] = emit_indexed(e, access, base,
                                      BUILD(e, ZExtOrBitCast, own[i], operand(access, 1)->type));
        } else {
            LLVMTypeRef type = offset_type(e->plan);
            LLVMValueRef stride = kind == ACCESS_SPACED ? scalar_of(e, operand(access, 1))
                                                        : const_int(type, access->access.scale);
            for (unsigned i = 0; i < width; i++)
                own[i] =
                    emit_offset(e, base, BUILD(e, Mul, stride, const_int(type, part * width + i)));
        }
    }
    return addresses;
}
