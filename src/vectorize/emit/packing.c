/* Move the lanes that are on to the front, a piece at a time (vectorize/cost/packing.h). */
#include "vectorize/emit/packing.h"

#include "target/permutes.h"
#include "vectorize/cost/packing.h"
#include "vectorize/emit/slots.h"

/* Where so few lanes have been on, a vector with none is worth a branch. */
enum { SPARSE_SHIFT = 7 };

static LLVMValueRef add_table(Emitter *e, const char *name, const char *contents, unsigned size,
                              unsigned alignment) {
    LLVMValueRef bytes = LLVMConstStringInContext2(e->plan->context, contents, size, true);
    LLVMValueRef table =
        LLVMAddGlobal(LLVMGetGlobalParent(e->plan->function), LLVMTypeOf(bytes), name);
    LLVMSetInitializer(table, bytes);
    LLVMSetGlobalConstant(table, true);
    LLVMSetLinkage(table, LLVMPrivateLinkage);
    LLVMSetUnnamedAddress(table, LLVMGlobalUnnamedAddr);
    LLVMSetAlignment(table, alignment);
    return table;
}

/* For each mask of so many lanes: the places of the units of those that are on, in order. */
static LLVMValueRef packing_table(Emitter *e, unsigned lanes, unsigned units_each) {
    const char *name = arena_format(e->plan->arena, "weft.packings.%ux%u", lanes, units_each);
    LLVMModuleRef module = LLVMGetGlobalParent(e->plan->function);
    LLVMValueRef table = LLVMGetNamedGlobal(module, name);
    if (table)
        return table;

    unsigned masks = 1U << lanes, units = lanes * units_each;
    char *orders = NEW_ARRAY(e->plan->arena, char, (size_t)units *masks);
    for (unsigned mask = 0; mask < masks; mask++)
        for (unsigned unit = 0, packed = 0; unit < units; unit++)
            if (mask >> (unit / units_each) & 1)
                orders[mask * units + packed++] = (char)unit;
    return add_table(e, name, orders, masks * units, units);
}

static LLVMValueRef emit_order(Emitter *e, unsigned lanes, unsigned units_each, LLVMValueRef bits) {
    LLVMTypeRef row = LLVMVectorType(int_type(e->plan, 8), lanes * units_each);
    return BUILD(e, Load2, row, BUILD(e, GEP2, row, packing_table(e, lanes, units_each), &bits, 1));
}

static LLVMValueRef population_table(Emitter *e) {
    static const char name[] = "weft.populations";
    LLVMModuleRef module = LLVMGetGlobalParent(e->plan->function);
    LLVMValueRef table = LLVMGetNamedGlobal(module, name);
    if (table)
        return table;
    char counts[1 << MOST_LANES_IN_TABLE];
    for (unsigned mask = 0; mask < sizeof counts; mask++)
        counts[mask] = (char)__builtin_popcount(mask);
    return add_table(e, name, counts, sizeof counts, 1);
}

static LLVMValueRef emit_population(Emitter *e, LLVMValueRef bits, unsigned lanes) {
    LLVMTypeRef type = LLVMTypeOf(bits), byte = int_type(e->plan, 8);
    if (e->plan->machine.counts_bits || lanes > MOST_LANES_IN_TABLE)
        return ir_build_unary(e->builder, "llvm.ctpop", bits);
    return BUILD(e, ZExt,
                 BUILD(e, Load2, byte, BUILD(e, GEP2, byte, population_table(e), &bits, 1)), type);
}

/* So many lanes from `first`, out of the parts that hold them. Any past the last are zero. */
static LLVMValueRef emit_lanes_from(Emitter *e, const LLVMValueRef *parts, unsigned first,
                                    unsigned lanes) {
    unsigned width = e->layout.width, part = first / width;
    if (lanes <= width)
        return emit_pick(e, parts[part], NULL, lanes, (int)(first % width), 1);
    LLVMValueRef *pieces = NEW_ARRAY(e->plan->arena, LLVMValueRef, lanes / width);
    for (unsigned i = 0; i < lanes / width; i++)
        pieces[i] =
            part + i < e->layout.parts ? parts[part + i] : LLVMConstNull(LLVMTypeOf(parts[0]));
    return emit_concatenation(e, pieces, lanes / width);
}

/* Joining the vectors first, as LLVM would, takes several shuffles for each. */
static LLVMValueRef emit_bits_part_by_part(Emitter *e, const LLVMValueRef *mask, unsigned first,
                                           unsigned parts, LLVMTypeRef type) {
    unsigned width = e->layout.width;
    LLVMValueRef all = const_int(type, 0);
    for (unsigned i = 0; i < parts && first + i < e->layout.parts; i++) {
        LLVMValueRef bits = BUILD(e, BitCast, mask[first + i], int_type(e->plan, width));
        bits = build_opaque(e->builder, BUILD(e, ZExt, bits, type));
        all = BUILD(e, Or, BUILD(e, Shl, bits, const_int(type, (int64_t)i * width)), all);
    }
    return all;
}

/* A byte's mask is quickest taken from a whole register. */
static LLVMValueRef emit_bits_of_piece(Emitter *e, const LLVMValueRef *mask, unsigned first,
                                       unsigned lanes, LLVMTypeRef type) {
    unsigned width = e->layout.width, whole = lanes > width ? lanes : width;
    if (lanes > width && e->plan->machine.is_x86 && e->plan->machine.mask_registers == 0)
        return emit_bits_part_by_part(e, mask, first / width, lanes / width, type);
    LLVMValueRef on = emit_lanes_from(e, mask, first / whole * whole, whole);
    LLVMValueRef bits =
        BUILD(e, ZExtOrBitCast, BUILD(e, BitCast, on, int_type(e->plan, whole)), type);
    bits = BUILD(e, LShr, bits, const_int(type, first % whole));
    return lanes == whole ? bits : BUILD(e, And, bits, const_int(type, (INT64_C(1) << lanes) - 1));
}

static LLVMValueRef widened(Emitter *e, LLVMValueRef vector, unsigned count) {
    int *indices = NEW_ARRAY(e->plan->arena, int, count);
    for (unsigned i = 0; i < count; i++)
        indices[i] = i < LLVMGetVectorSize(LLVMTypeOf(vector)) ? (int)i : -1;
    return emit_shuffle(e, vector, NULL, indices, count);
}

static LLVMValueRef emit_by_bytes(Emitter *e, LLVMValueRef piece, unsigned lanes, unsigned bytes,
                                  LLVMValueRef bits) {
    LLVMValueRef order = emit_order(e, lanes, bytes, bits);
    LLVMValueRef in[] = {widened(e, BUILD(e, BitCast, piece, LLVMTypeOf(order)), SHUFFLED_BYTES),
                         widened(e, order, SHUFFLED_BYTES)};
    LLVMValueRef packed = build_lookup((Permuter){&e->plan->machine, e->builder}, in[0], in[1]);
    return emit_pick(e, packed, NULL, lanes * bytes, 0, 1);
}

static LLVMValueRef emit_by_words(Emitter *e, LLVMValueRef piece, unsigned lanes, unsigned bytes,
                                  LLVMValueRef bits) {
    LLVMTypeRef words = LLVMVectorType(int_type(e->plan, 32), lanes * bytes / 4);
    return emit_permuted(e, BUILD(e, BitCast, piece, words),
                         BUILD(e, ZExt, emit_order(e, lanes, bytes / 4, bits), words));
}

/* The table holds the lanes' numbers, which need no shuffle. */
static LLVMValueRef emit_by_numbers(Emitter *e, const Inst *value, unsigned first, unsigned lanes,
                                    LLVMValueRef bits) {
    LLVMTypeRef type = LLVMVectorType(value->type, lanes);
    LLVMValueRef start = emit_pick(e, emit_splat(e, scalar_of(e, value)), NULL, lanes, 0, 0);
    LLVMValueRef offset =
        emit_pick(e, emit_splat(e, const_int(value->type, first)), NULL, lanes, 0, 0);
    return BUILD(e, Add, BUILD(e, ZExtOrBitCast, emit_order(e, lanes, 1, bits), type),
                 BUILD(e, Add, start, offset));
}

static LLVMValueRef emit_compressed(Emitter *e, LLVMValueRef piece, LLVMValueRef on) {
    LLVMTypeRef type = LLVMTypeOf(piece);
    LLVMValueRef in[] = {piece, on, piece}; /* zeroing would wait for the register's last value */
    return emit_intrinsic(e, "llvm.experimental.vector.compress", &type, 1, in, 3);
}

static LLVMValueRef emit_packed(Emitter *e, const Inst *value, const LLVMValueRef *mask,
                                Packing packing, unsigned first, LLVMValueRef bits) {
    unsigned lanes = packing.lanes, bytes = type_bytes(e->plan, value->type);
    if (packing.method == PACK_NUMBERS)
        return emit_by_numbers(e, value, first, lanes, bits);
    const LLVMValueRef *parts = e->values[value->id];
    LLVMValueRef piece = BUILD(e, Freeze, emit_lanes_from(e, parts, first, lanes));
    switch (packing.method) {
    case PACK_COMPRESS:
        return emit_compressed(e, piece, emit_lanes_from(e, mask, first, lanes));
    case PACK_WORDS:
        return emit_by_words(e, piece, lanes, bytes, bits);
    case PACK_BYTES:
        return emit_by_bytes(e, piece, lanes, bytes, bits);
    default:
        return emit_element(e, piece, 0);
    }
}

LLVMValueRef emit_packed_store(Emitter *e, const Inst *value, const LLVMValueRef *mask,
                               LLVMValueRef column, LLVMValueRef end) {
    Packing packing = packing_of(e->plan, value, e->layout);
    for (unsigned first = 0; first < lanes_of(e->layout); first += packing.lanes) {
        LLVMValueRef bits = emit_bits_of_piece(e, mask, first, packing.lanes, LLVMTypeOf(end));
        LLVMValueRef store =
            LLVMBuildStore(e->builder, emit_packed(e, value, mask, packing, first, bits),
                           BUILD(e, GEP2, value->type, column, &end, 1));
        LLVMSetAlignment(store, 1);
        end =
            BUILD(e, Add, end, packing.lanes == 1 ? bits : emit_population(e, bits, packing.lanes));
    }
    return end;
}

/* A round has no more iterations than its marks have bits, and a repeated one sets the same. */
static void emit_marks(Emitter *e, const LLVMValueRef *mask, LLVMValueRef slot) {
    LLVMTypeRef type = LLVMTypeOf(e->first);
    LLVMValueRef bits = BUILD(e, IntCast2, emit_bits_of_parts(e, mask), type, false);
    bits = BUILD(e, Shl, bits, e->first);
    LLVMBuildStore(e->builder, BUILD(e, Or, BUILD(e, Load2, type, slot), bits), slot);
}

void emit_pack(Emitter *e, const Inst *pack) {
    LLVMValueRef *mask = NEW_ARRAY(e->plan->arena, LLVMValueRef, e->layout.parts);
    for (unsigned part = 0; part < e->layout.parts; part++) {
        LLVMValueRef hits = BUILD(e, Freeze, part_of(e, operand(pack, 0), part));
        if (!only_marks(pack))
            hits = emit_unless_repeated(e, part, hits, LLVMConstNull(LLVMTypeOf(hits)));
        mask[part] = pack->mask ? BUILD(e, And, part_of(e, pack->mask, part), hits) : hits;
    }
    if (only_marks(pack)) {
        emit_marks(e, mask, e->slots[pack->detail].scalar);
        return;
    }
    LLVMValueRef slot = e->slots[pack->detail].scalar, any = mask[0];
    LLVMValueRef length = BUILD(e, Load2, LLVMTypeOf(e->first), slot), end = length;
    LLVMBasicBlockRef packing = emit_block(e, "weft.pack"), after = emit_block(e, "weft.packed");
    for (unsigned part = 1; part < e->layout.parts; part++)
        any = BUILD(e, Or, any, mask[part]);
    LLVMTypeRef type = LLVMTypeOf(length);
    LLVMValueRef bits =
        BUILD(e, ZExtOrBitCast, BUILD(e, BitCast, any, int_type(e->plan, e->layout.width)), type);
    LLVMValueRef is_dense =
        BUILD(e, ICmp, LLVMIntUGE, length, BUILD(e, LShr, e->first, const_int(type, SPARSE_SHIFT)));
    LLVMBasicBlockRef sparse =
        LLVMInsertBasicBlockInContext(e->plan->context, packing, "weft.sparse");
    LLVMBuildCondBr(e->builder, is_dense, packing, sparse);
    LLVMPositionBuilderAtEnd(e->builder, sparse);
    LLVMBuildCondBr(e->builder, BUILD(e, IsNotNull, build_opaque(e->builder, bits)), packing,
                    after);

    LLVMPositionBuilderAtEnd(e->builder, packing);
    for (unsigned i = 1; i < pack->operands.count; i += 2)
        end = emit_packed_store(e, operand(pack, i + 1), mask, scalar_of(e, operand(pack, i)),
                                length);
    LLVMBuildStore(e->builder, end, slot);
    LLVMBuildBr(e->builder, after);
    LLVMPositionBuilderAtEnd(e->builder, after);
}
