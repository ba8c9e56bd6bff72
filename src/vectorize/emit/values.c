/* Small pieces of vector IR that the other emitters are made of. */
#include "vectorize/emit/emitter.h"

#include "bridge/ir.h"
#include "bridge/metadata.h"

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

LLVMValueRef const_i32(const Emitter *e, int64_t value) {
    return const_int(int_type(e->plan, 32), value);
}

LLVMValueRef emit_shuffle(Emitter *e, LLVMValueRef a, LLVMValueRef b, const int *indices,
                          unsigned count) {
    LLVMValueRef *elements = NEW_ARRAY(e->plan->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        elements[i] =
            indices[i] < 0 ? LLVMGetPoison(int_type(e->plan, 32)) : const_i32(e, indices[i]);
    return LLVMBuildShuffleVector(e->builder, a, b ?: LLVMGetPoison(LLVMTypeOf(a)),
                                  LLVMConstVector(elements, count), "");
}

/* The lanes of one part come from at most two parts of each operand. */
LLVMValueRef emit_mixed_fields(Emitter *e, const Inst *interleave, unsigned part) {
    unsigned width = e->layout.width, fields = interleave->operands.count;
    unsigned first = (unsigned)interleave->detail * lanes_of(e->layout) + part * width;
    unsigned low = first / fields / width, high = (first + width - 1) / fields / width;
    int *lanes = NEW_ARRAY(e->plan->arena, int, width);
    int *blend = NEW_ARRAY(e->plan->arena, int, width);
    LLVMValueRef result = NULL;
    vec_each (field, interleave->operands) {
        if (result && field == operand(interleave, 0))
            continue;
        for (unsigned i = 0; i < width; i++) {
            lanes[i] = (int)((first + i) / fields - low * width);
            blend[i] = (int)((first + i) % fields == field_index ? width + i : i);
        }
        LLVMValueRef own =
            emit_shuffle(e, part_of(e, field, low), part_of(e, field, high), lanes, width);
        result = result ? emit_shuffle(e, result, own, blend, width) : own;
    }
    return result;
}

/* The freeze keeps a lane that is poison from spoiling the other of its pair. */
LLVMValueRef emit_paired_cast(Emitter *e, Op op, LLVMValueRef value) {
    LLVMBuilderRef builder = e->builder;
    unsigned width = e->layout.width;
    int *indices = NEW_ARRAY(e->plan->arena, int, width);
    if (op == OP_TRUNC) {
        for (unsigned i = 0; i < width; i++)
            indices[i] = (int)(i % 2 ? width + i - 1 : i);
        LLVMTypeRef halves = LLVMVectorType(int_type(e->plan, 32), 2 * width);
        return emit_shuffle(e, LLVMBuildBitCast(builder, value, halves, ""), NULL, indices, width);
    }
    LLVMTypeRef wide = int_type(e->plan, 64);
    LLVMValueRef pairs = LLVMBuildBitCast(builder, LLVMBuildFreeze(builder, value, ""),
                                          LLVMVectorType(wide, width / 2), "");
    LLVMValueRef half = emit_pick(e, emit_splat(e, const_int(wide, 32)), NULL, width / 2, 0, 1);
    LLVMOpcode down = op == OP_SEXT ? LLVMAShr : LLVMLShr;
    LLVMValueRef even =
        LLVMBuildBinOp(builder, down, LLVMBuildShl(builder, pairs, half, ""), half, "");
    return emit_pick(e, even, LLVMBuildBinOp(builder, down, pairs, half, ""), width, 0, 1);
}

LLVMValueRef emit_pick(Emitter *e, LLVMValueRef a, LLVMValueRef b, unsigned count, int first,
                       int step) {
    int *indices = NEW_ARRAY(e->plan->arena, int, count);
    for (unsigned i = 0; i < count; i++)
        indices[i] = first + (int)i * step;
    return emit_shuffle(e, a, b, indices, count);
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
    return LLVMBuildExtractElement(e->builder, vector, const_i32(e, index), "");
}

LLVMValueRef emit_splat(Emitter *e, LLVMValueRef scalar) {
    LLVMValueRef empty = LLVMGetPoison(vector_type(e, LLVMTypeOf(scalar)));
    LLVMValueRef first = LLVMBuildInsertElement(e->builder, empty, scalar, const_i32(e, 0), "");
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
    return LLVMBuildGEP2(e->builder, int_type(e->plan, 8), pointer, &bytes, 1, "");
}

LLVMValueRef emit_offset_by(Emitter *e, LLVMValueRef pointer, int64_t bytes) {
    return bytes ? emit_offset(e, pointer, const_int(offset_type(e->plan), bytes)) : pointer;
}

LLVMValueRef emit_advanced(Emitter *e, LLVMValueRef start, LLVMValueRef distance) {
    LLVMTypeRef type = LLVMTypeOf(start);
    bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    return type_is_pointer(is_vector ? LLVMGetElementType(type) : type)
               ? emit_offset(e, start, distance)
               : LLVMBuildAdd(e->builder, start, distance, "");
}

LLVMValueRef emit_induction(Emitter *e, LLVMValueRef start, LLVMValueRef step,
                            LLVMValueRef iteration) {
    iteration = LLVMBuildTruncOrBitCast(e->builder, iteration, LLVMTypeOf(step), "");
    return emit_advanced(e, start, LLVMBuildMul(e->builder, iteration, step, ""));
}

LLVMValueRef emit_intrinsic(Emitter *e, const char *name, LLVMTypeRef *overloads,
                            unsigned overload_count, LLVMValueRef *arguments, unsigned count) {
    LLVMValueRef callee = LLVMGetIntrinsicDeclaration(
        LLVMGetGlobalParent(e->plan->function), intrinsic_id(name), overloads, overload_count);
    return LLVMBuildCall2(e->builder, LLVMGlobalGetValueType(callee), callee, arguments, count, "");
}

LLVMValueRef emit_permuted(Emitter *e, LLVMValueRef words, LLVMValueRef order) {
    return emit_intrinsic(e, "llvm.x86.avx2.permd", NULL, 0, (LLVMValueRef[]){words, order}, 2);
}

void promise_purity(LLVMValueRef call) {
    static const char *const promises[] = {"memory", "nounwind", "willreturn"};
    for (unsigned i = 0; i < COUNT_OF(promises); i++)
        LLVMAddCallSiteAttribute(
            call, LLVMAttributeFunctionIndex,
            LLVMCreateEnumAttribute(ir_context(call), ir_attribute_kind(promises[i]), 0));
}

LLVMValueRef build_opaque(LLVMBuilderRef builder, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value), signature = LLVMFunctionType(type, &type, 1, false);
    LLVMValueRef nothing =
        LLVMGetInlineAsm(signature, "", 0, "=r,0", 4, false, false, LLVMInlineAsmDialectATT, false);
    LLVMValueRef call = LLVMBuildCall2(builder, signature, nothing, &value, 1, "");
    promise_purity(call);
    return call;
}

LLVMValueRef emit_at_least(Emitter *e, LLVMValueRef count, unsigned least) {
    return LLVMBuildICmp(e->builder, LLVMIntUGE, count, const_int(LLVMTypeOf(count), least), "");
}

LLVMValueRef emit_umin(Emitter *e, LLVMValueRef a, LLVMValueRef b) {
    LLVMTypeRef type = LLVMTypeOf(a);
    return emit_intrinsic(e, "llvm.umin", &type, 1, (LLVMValueRef[]){a, b}, 2);
}

static LLVMValueRef emit_part_bits(Emitter *e, LLVMValueRef mask) {
    return LLVMBuildBitCast(e->builder, mask, int_type(e->plan, e->layout.width), "");
}

static LLVMValueRef emit_merged_bits(Emitter *e, const Inst *mask, LLVMOpcode opcode) {
    LLVMValueRef merged = part_of(e, mask, 0);
    for (unsigned part = 1; part < e->layout.parts; part++)
        merged = LLVMBuildBinOp(e->builder, opcode, merged, part_of(e, mask, part), "");
    return emit_part_bits(e, merged);
}

LLVMValueRef emit_any(Emitter *e, const Inst *mask) {
    return LLVMBuildIsNotNull(e->builder, emit_merged_bits(e, mask, LLVMOr), "any");
}

LLVMValueRef emit_all(Emitter *e, const Inst *mask) {
    LLVMValueRef bits = emit_merged_bits(e, mask, LLVMAnd);
    return LLVMBuildICmp(e->builder, LLVMIntEQ, bits, LLVMConstAllOnes(LLVMTypeOf(bits)), "all");
}

LLVMValueRef emit_mask_bits(Emitter *e, const Inst *mask) {
    unsigned lanes = lanes_of(e->layout);
    LLVMTypeRef type = int_type(e->plan, (lanes + 31) / 32 * 32);
    if (!mask)
        return LLVMBuildZExtOrBitCast(e->builder, LLVMConstAllOnes(int_type(e->plan, lanes)), type,
                                      "");
    LLVMValueRef bits = LLVMConstNull(type);
    for (unsigned part = 0; part < e->layout.parts; part++) {
        LLVMValueRef own = emit_part_bits(e, part_of(e, mask, part));
        own = LLVMBuildShl(e->builder, LLVMBuildZExtOrBitCast(e->builder, own, type, ""),
                           const_int(type, part * e->layout.width), "");
        bits = LLVMBuildOr(e->builder, own, bits, "");
    }
    return bits;
}

LLVMValueRef emit_first_set(Emitter *e, LLVMValueRef bits) {
    LLVMTypeRef type = LLVMTypeOf(bits);
    LLVMValueRef arguments[] = {bits, const_int(int_type(e->plan, 1), true)};
    return emit_intrinsic(e, "llvm.cttz", &type, 1, arguments, 2);
}

LLVMValueRef emit_last_set(Emitter *e, LLVMValueRef bits) {
    LLVMTypeRef type = LLVMTypeOf(bits);
    LLVMValueRef arguments[] = {bits, const_int(int_type(e->plan, 1), true)};
    return LLVMBuildSub(e->builder, const_int(type, LLVMGetIntTypeWidth(type) - 1),
                        emit_intrinsic(e, "llvm.ctlz", &type, 1, arguments, 2), "");
}

LLVMValueRef emit_extreme(Emitter *e, const Inst *value, const Inst *mask, bool is_greatest) {
    LLVMTypeRef type = vector_type(e, value->type);
    int64_t most = INT64_MAX >> (64 - type_bits(e->plan, value->type));
    LLVMValueRef neutral = emit_splat(e, const_int(value->type, is_greatest ? ~most : most)),
                 best = NULL;
    for (unsigned part = 0; part < e->layout.parts; part++) {
        LLVMValueRef own = part_of(e, value, part);
        if (mask)
            own = LLVMBuildSelect(e->builder, part_of(e, mask, part), own, neutral, "");
        best = best ? emit_intrinsic(e, is_greatest ? "llvm.smax" : "llvm.smin", &type, 1,
                                     (LLVMValueRef[]){best, own}, 2)
                    : own;
    }
    return emit_intrinsic(e, is_greatest ? "llvm.vector.reduce.smax" : "llvm.vector.reduce.smin",
                          &type, 1, &best, 1);
}

LLVMValueRef emit_last_active(Emitter *e, const Inst *value, const Inst *mask) {
    if (!is_varying(value))
        return scalar_of(e, value);
    if (!mask)
        return LLVMBuildExtractElement(e->builder, part_of(e, value, e->layout.parts - 1),
                                       const_i32(e, e->layout.width - 1), "");
    LLVMValueRef lane = emit_last_set(e, emit_mask_bits(e, mask));
    return load_lane(e, spill_lanes(e, value), value->type, lane);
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
    md_attach(branch, LLVMGetMDKindIDInContext(context, "prof", 4),
              LLVMMDNodeInContext2(context, weights, COUNT_OF(weights)));
}

void emit_go_on_if(Emitter *e, LLVMValueRef condition, LLVMBasicBlockRef otherwise) {
    LLVMBasicBlockRef next = emit_block(e, "weft.checked");
    set_branch_chance(e, LLVMBuildCondBr(e->builder, condition, next, otherwise), 0.99);
    LLVMPositionBuilderAtEnd(e->builder, next);
}

/* Vectors of odd-sized integers are packed in memory, so they are stored widened. */
static LLVMTypeRef stored_type(const Emitter *e, LLVMTypeRef element) {
    if (!type_is_integer(element))
        return element;
    unsigned bits = 8;
    while (bits < LLVMGetIntTypeWidth(element))
        bits *= 2;
    return int_type(e->plan, bits);
}

LLVMValueRef emit_lane_array(Emitter *e, LLVMTypeRef element) {
    LLVMTypeRef stored = stored_type(e, element),
                type = LLVMArrayType2(stored, lanes_of(e->layout));
    ValueVec *arrays = &e->lane_arrays;
    unsigned found = e->lane_arrays_in_use;
    while (found < arrays->count && LLVMGetAllocatedType(arrays->items[found]) != type)
        found++;
    if (found == arrays->count)
        vec_push(e->plan->arena, arrays, emit_storage(e, stored, lanes_of(e->layout)));
    LLVMValueRef array = arrays->items[found];
    arrays->items[found] = arrays->items[e->lane_arrays_in_use];
    arrays->items[e->lane_arrays_in_use++] = array;
    LLVMSetAlignment(array, 16);
    return array;
}

static LLVMValueRef element_address(Emitter *e, LLVMValueRef array, LLVMTypeRef element,
                                    LLVMValueRef lane) {
    return LLVMBuildGEP2(e->builder, stored_type(e, element), array, &lane, 1, "");
}

static void store_elements(Emitter *e, LLVMValueRef array, LLVMValueRef lane, LLVMValueRef value,
                           LLVMTypeRef element, LLVMTypeRef stored) {
    LLVMValueRef store =
        LLVMBuildStore(e->builder, LLVMBuildZExtOrBitCast(e->builder, value, stored, ""),
                       element_address(e, array, element, lane));
    LLVMSetAlignment(store, type_bytes(e->plan, stored_type(e, element)));
}

static LLVMValueRef load_elements(Emitter *e, LLVMValueRef array, LLVMValueRef lane,
                                  LLVMTypeRef element, bool is_vector) {
    LLVMTypeRef stored = stored_type(e, element);
    LLVMValueRef load = LLVMBuildLoad2(e->builder, is_vector ? vector_type(e, stored) : stored,
                                       element_address(e, array, element, lane), "");
    LLVMSetAlignment(load, type_bytes(e->plan, stored));
    return LLVMBuildTruncOrBitCast(e->builder, load, is_vector ? vector_type(e, element) : element,
                                   "");
}

LLVMValueRef spill_lanes(Emitter *e, const Inst *value) {
    LLVMValueRef array = emit_lane_array(e, value->type);
    for (unsigned part = 0; part < e->layout.parts; part++)
        store_elements(e, array, const_i32(e, part * e->layout.width), part_of(e, value, part),
                       value->type, vector_type(e, stored_type(e, value->type)));
    return array;
}

void reload_lanes(Emitter *e, LLVMValueRef array, LLVMTypeRef element, LLVMValueRef *parts) {
    for (unsigned part = 0; part < e->layout.parts; part++)
        parts[part] = load_elements(e, array, const_i32(e, part * e->layout.width), element, true);
}

LLVMValueRef load_lane(Emitter *e, LLVMValueRef array, LLVMTypeRef element, LLVMValueRef lane) {
    return load_elements(e, array, lane, element, false);
}

void store_lane(Emitter *e, LLVMValueRef array, LLVMValueRef lane, LLVMValueRef value) {
    store_elements(e, array, lane, value, LLVMTypeOf(value), stored_type(e, LLVMTypeOf(value)));
}
