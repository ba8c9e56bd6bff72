/* Small pieces of vector IR that the other emitters are made of. */
#include "vectorize/emit/emitter.h"

#include "bridge/alias.h"
#include "bridge/ir.h"
#include "bridge/metadata.h"
#include "depend/anchors.h"
#include "vectorize/cost/lane_order.h"

LLVMValueRef scalar_of(Emitter *e, const Inst *inst) {
    return part_of(e, inst, 0);
}

LLVMValueRef part_of(Emitter *e, const Inst *inst, unsigned part) {
    if (inst->op == OP_INPUT)
        return inst->origin;
    if (inst->op == OP_INVARIANT)
        return map_get(e->invariants, inst->scev);
    return e->values[inst->id][is_varying(inst) ? part : 0];
}

LLVMValueRef *new_parts(Emitter *e, const Inst *inst) {
    return e->values[inst->id] = NEW_ARRAY(e->plan->arena, LLVMValueRef, e->layout.parts);
}

LLVMTypeRef vector_type(const Emitter *e, LLVMTypeRef element) {
    return LLVMVectorType(element, e->layout.width);
}

LLVMValueRef const_int(LLVMTypeRef type, int64_t value) {
    LLVMTypeRef wide = LLVMInt64TypeInContext(LLVMGetTypeContext(type));
    if (LLVMGetIntTypeWidth(type) >= 64)
        return LLVMConstInt(type, (uint64_t)value, true);
    return LLVMConstTrunc(LLVMConstInt(wide, (uint64_t)value, true), type);
}

LLVMValueRef const_count(const Emitter *e, int64_t value) {
    return const_int(int_type(e->plan, 64), value);
}

LLVMValueRef const_i32(const Emitter *e, int64_t value) {
    return const_int(int_type(e->plan, 32), value);
}

LLVMValueRef emit_shuffle(Emitter *e, LLVMValueRef a, LLVMValueRef b, const int *indices,
                          unsigned count) {
    LLVMValueRef *elements = NEW_ARRAY(e->plan->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        elements[i] =
            indices[i] < 0 ? LLVMGetPoison(int_type(e->plan, 32)) : const_i32(e, indices[i]);
    return BUILD(e, ShuffleVector, a, b ?: LLVMGetPoison(LLVMTypeOf(a)),
                 LLVMConstVector(elements, count));
}

LLVMValueRef emit_pick(Emitter *e, LLVMValueRef a, LLVMValueRef b, unsigned count, int first,
                       int step) {
    int *indices = NEW_ARRAY(e->plan->arena, int, count);
    for (unsigned i = 0; i < count; i++)
        indices[i] = first + (int)i * step;
    return emit_shuffle(e, a, b, indices, count);
}

LLVMValueRef emit_reordered(Emitter *e, LLVMValueRef vector, bool is_for_lanes) {
    if (!e->mixed_pairs || !vector)
        return vector;
    int *indices = NEW_ARRAY(e->plan->arena, int, e->layout.width);
    for (unsigned lane = 0; lane < e->layout.width; lane++) {
        unsigned iteration = iteration_in_lane(e->mixed_pairs, e->layout.width, lane);
        indices[is_for_lanes ? lane : iteration] = (int)(is_for_lanes ? iteration : lane);
    }
    return emit_shuffle(e, vector, NULL, indices, e->layout.width);
}

LLVMValueRef emit_concatenation(Emitter *e, LLVMValueRef *pieces, unsigned count) {
    for (; count > 1; count /= 2) {
        unsigned length = 2 * LLVMGetVectorSize(LLVMTypeOf(pieces[0]));
        for (unsigned i = 0; i < count / 2; i++)
            pieces[i] = emit_pick(e, pieces[2 * i], pieces[2 * i + 1], length, 0, 1);
    }
    return pieces[0];
}

LLVMValueRef emit_element(Emitter *e, LLVMValueRef vector, unsigned index) {
    return BUILD(e, ExtractElement, vector, const_i32(e, index));
}

LLVMValueRef emit_splat(Emitter *e, LLVMValueRef scalar) {
    LLVMValueRef empty = LLVMGetPoison(vector_type(e, LLVMTypeOf(scalar)));
    LLVMValueRef first = BUILD(e, InsertElement, empty, scalar, const_i32(e, 0));
    return emit_pick(e, first, NULL, e->layout.width, 0, 0);
}

LLVMValueRef lane_steps(Emitter *e, LLVMTypeRef type, unsigned part, int64_t stride) {
    unsigned width = e->layout.width;
    LLVMValueRef *steps = NEW_ARRAY(e->plan->arena, LLVMValueRef, width);
    for (unsigned i = 0; i < width; i++)
        steps[i] = const_int(type, (int64_t)((uint64_t)stride * (part * width + i)));
    return LLVMConstVector(steps, width);
}

LLVMValueRef emit_offset(Emitter *e, LLVMValueRef pointer, LLVMValueRef bytes) {
    return BUILD(e, GEP2, int_type(e->plan, 8), pointer, &bytes, 1);
}

LLVMValueRef emit_offset_by(Emitter *e, LLVMValueRef pointer, int64_t bytes) {
    return bytes ? emit_offset(e, pointer, const_int(offset_type(e->plan), bytes)) : pointer;
}

LLVMValueRef emit_advanced(Emitter *e, LLVMValueRef start, LLVMValueRef distance) {
    LLVMTypeRef type = LLVMTypeOf(start);
    bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    return type_is_pointer(is_vector ? LLVMGetElementType(type) : type)
               ? emit_offset(e, start, distance)
               : BUILD(e, Add, start, distance);
}

LLVMValueRef emit_induction(Emitter *e, LLVMValueRef start, LLVMValueRef step,
                            LLVMValueRef iteration) {
    iteration = BUILD(e, TruncOrBitCast, iteration, LLVMTypeOf(step));
    return emit_advanced(e, start, BUILD(e, Mul, iteration, step));
}

LLVMValueRef emit_intrinsic(Emitter *e, const char *name, LLVMTypeRef *overloads,
                            unsigned overload_count, LLVMValueRef *arguments, unsigned count) {
    return ir_build_intrinsic(e->builder, name, overloads, overload_count, arguments, count);
}

void emit_update(Emitter *e, const char *intrinsic, LLVMValueRef slot, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef both[] = {BUILD(e, Load2, type, slot), value};
    LLVMBuildStore(e->builder, emit_intrinsic(e, intrinsic, &type, 1, both, 2), slot);
}

LLVMValueRef emit_permuted(Emitter *e, LLVMValueRef words, LLVMValueRef order) {
    return emit_intrinsic(e, "llvm.x86.avx2.permd", NULL, 0, (LLVMValueRef[]){words, order}, 2);
}

LLVMValueRef build_opaque(LLVMBuilderRef builder, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value), signature = LLVMFunctionType(type, &type, 1, false);
    const char *place = LLVMGetTypeKind(type) == LLVMVectorTypeKind ? "=x,0" : "=r,0";
    LLVMValueRef nothing = LLVMGetInlineAsm(signature, "", 0, place, strlen(place), false, false,
                                            LLVMInlineAsmDialectATT, false);
    LLVMValueRef call = LLVMBuildCall2(builder, signature, nothing, &value, 1, "");
    promise_purity(call);
    return call;
}

LLVMValueRef emit_at_least(Emitter *e, LLVMValueRef count, unsigned least) {
    return BUILD(e, ICmp, LLVMIntUGE, count, const_int(LLVMTypeOf(count), least));
}

LLVMValueRef emit_umin(Emitter *e, LLVMValueRef a, LLVMValueRef b) {
    LLVMTypeRef type = LLVMTypeOf(a);
    return emit_intrinsic(e, "llvm.umin", &type, 1, (LLVMValueRef[]){a, b}, 2);
}

static LLVMValueRef emit_part_bits(Emitter *e, LLVMValueRef mask) {
    return BUILD(e, BitCast, mask, int_type(e->plan, e->layout.width));
}

static LLVMValueRef emit_merged_bits(Emitter *e, const Inst *mask, LLVMOpcode opcode) {
    LLVMValueRef merged = part_of(e, mask, 0);
    for (unsigned part = 1; part < e->layout.parts; part++)
        merged = BUILD(e, BinOp, opcode, merged, part_of(e, mask, part));
    return emit_part_bits(e, merged);
}

LLVMValueRef emit_any(Emitter *e, const Inst *mask) {
    return LLVMBuildIsNotNull(e->builder, emit_merged_bits(e, mask, LLVMOr), "any");
}

LLVMValueRef emit_all(Emitter *e, const Inst *mask) {
    LLVMValueRef bits = emit_merged_bits(e, mask, LLVMAnd);
    return LLVMBuildICmp(e->builder, LLVMIntEQ, bits, LLVMConstAllOnes(LLVMTypeOf(bits)), "all");
}

static LLVMTypeRef type_of_bits(const Emitter *e) {
    return int_type(e->plan, (lanes_of(e->layout) + 31) / 32 * 32);
}

LLVMValueRef emit_bits_of_parts(Emitter *e, const LLVMValueRef *masks) {
    LLVMTypeRef type = type_of_bits(e);
    LLVMValueRef bits = LLVMConstNull(type);
    for (unsigned part = 0; part < e->layout.parts; part++) {
        LLVMValueRef own = BUILD(e, ZExtOrBitCast, emit_part_bits(e, masks[part]), type);
        bits = BUILD(e, Or, BUILD(e, Shl, own, const_int(type, part * e->layout.width)), bits);
    }
    return bits;
}

LLVMValueRef emit_mask_bits(Emitter *e, const Inst *mask) {
    LLVMValueRef all = LLVMConstAllOnes(int_type(e->plan, lanes_of(e->layout)));
    return mask ? emit_bits_of_parts(e, e->values[mask->id])
                : BUILD(e, ZExtOrBitCast, all, type_of_bits(e));
}

LLVMValueRef emit_first_set(Emitter *e, LLVMValueRef bits) {
    LLVMTypeRef type = LLVMTypeOf(bits);
    LLVMValueRef arguments[] = {bits, const_int(int_type(e->plan, 1), true)};
    return emit_intrinsic(e, "llvm.cttz", &type, 1, arguments, 2);
}

LLVMValueRef emit_last_set(Emitter *e, LLVMValueRef bits) {
    LLVMTypeRef type = LLVMTypeOf(bits);
    LLVMValueRef arguments[] = {bits, const_int(int_type(e->plan, 1), true)};
    return BUILD(e, Sub, const_int(type, LLVMGetIntTypeWidth(type) - 1),
                 emit_intrinsic(e, "llvm.ctlz", &type, 1, arguments, 2));
}

LLVMValueRef emit_stack_slot(Emitter *e, LLVMTypeRef type, unsigned count) {
    LLVMBuilderRef entry = LLVMCreateBuilderInContext(e->plan->context);
    LLVMBasicBlockRef block = LLVMGetEntryBasicBlock(e->plan->function);
    LLVMPositionBuilder(entry, block, LLVMGetFirstInstruction(block));
    LLVMSetCurrentDebugLocation2(entry, NULL);
    LLVMValueRef slot = LLVMBuildAlloca(entry, count == 1 ? type : LLVMArrayType2(type, count), "");
    LLVMDisposeBuilder(entry);
    return slot;
}

LLVMValueRef emit_variable(Emitter *e, LLVMValueRef constant, LLVMBasicBlockRef earlier) {
    LLVMValueRef slot = emit_stack_slot(e, LLVMTypeOf(constant), 1);
    LLVMBuilderRef before = LLVMCreateBuilderInContext(e->plan->context);
    LLVMPositionBuilder(before, earlier, LLVMGetBasicBlockTerminator(earlier));
    LLVMBuildStore(before, constant, slot);
    LLVMDisposeBuilder(before);
    return slot;
}

LLVMBasicBlockRef emit_block(Emitter *e, const char *name) {
    return LLVMInsertBasicBlockInContext(e->plan->context, e->successor, name);
}

void set_branch_chance(Emitter *e, LLVMValueRef branch, double chance) {
    enum { TOTAL = 1 << 16 };
    int64_t taken = 1 + (int64_t)(chance * (TOTAL - 2));
    LLVMContextRef context = e->plan->context;
    LLVMMetadataRef weights[] = {LLVMMDStringInContext2(context, "branch_weights", 14),
                                 LLVMValueAsMetadata(const_i32(e, taken)),
                                 LLVMValueAsMetadata(const_i32(e, TOTAL - taken))};
    md_attach(branch, md_kind(context, "prof"),
              LLVMMDNodeInContext2(context, weights, COUNT_OF(weights)));
}

void emit_go_on_if(Emitter *e, LLVMValueRef condition, LLVMBasicBlockRef otherwise) {
    LLVMBasicBlockRef next = emit_block(e, "weft.checked");
    set_branch_chance(e, LLVMBuildCondBr(e->builder, condition, next, otherwise), 0.99);
    LLVMPositionBuilderAtEnd(e->builder, next);
}

/* Type-based facts hold across iterations. Scoped ones do not, and are left behind. */
static LLVMValueRef describe(const Inst *access, LLVMValueRef emitted) {
    LLVMSetAlignment(emitted, access->access.alignment);
    if (access->is_original && !access->access.group)
        ir_set_type_tag(emitted, ir_type_tag(access->origin));
    return emitted;
}

LLVMValueRef emit_load(Emitter *e, const Inst *access, LLVMTypeRef type, LLVMValueRef address) {
    LLVMValueRef load = BUILD(e, Load2, type, address);
    /* Keeps LLVM from concluding anything about the object's size. */
    LLVMSetVolatile(load, e->reads_past_objects);
    return describe(access, load);
}

LLVMValueRef emit_store(Emitter *e, const Inst *access, LLVMValueRef value, LLVMValueRef address) {
    return describe(access, LLVMBuildStore(e->builder, value, address));
}

LLVMValueRef emit_masked(Emitter *e, const Inst *access, const char *name, LLVMValueRef value,
                         LLVMValueRef address, LLVMValueRef mask) {
    LLVMTypeRef types[] = {
        LLVMVectorType(accessed_type(access), LLVMGetVectorSize(LLVMTypeOf(mask))),
        LLVMTypeOf(address)};
    LLVMValueRef load[] = {address, mask, LLVMGetPoison(types[0])},
                 store[] = {value, address, mask};
    LLVMValueRef call = emit_intrinsic(e, name, types, 2, value ? store : load, 3);
    LLVMSetInstrParamAlignment(call, value ? 2 : 1, access->access.alignment);
    /* The freeze keeps a load in its place; see pin_loads.c. */
    return value ? call : BUILD(e, Freeze, call);
}
