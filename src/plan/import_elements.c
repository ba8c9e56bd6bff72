/* Take short vectors apart, so that each element is a value of its own.
 *
 * The x86-64 ABI passes a struct of floats as <2 x float>, and that type outlives inlining: any
 * code with a vec2, a vec3 or a float complex is full of it. Vectors that reach an instruction
 * with no such form, like a call, stay whole together with all that they are connected to. */
#include "plan/importer.h"

#include "bridge/ir.h"
#include "depend/loops.h"
#include "formats/loop_properties.h"

enum { MAX_ELEMENTS = 4, MAX_BITS_UNASKED = 64 };

static bool is_vector(LLVMValueRef value) {
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind;
}

static LLVMTypeRef element_type(LLVMValueRef value) {
    return is_vector(value) ? LLVMGetElementType(LLVMTypeOf(value)) : LLVMTypeOf(value);
}

static unsigned element_count(LLVMValueRef value) {
    return is_vector(value) ? LLVMGetVectorSize(LLVMTypeOf(value)) : 1;
}

static bool is_short_vector(const Plan *plan, LLVMValueRef value) {
    LLVMTypeRef element = element_type(value);
    if (element_count(value) > MAX_ELEMENTS || !is_lane_type(element) || type_is_pointer(element))
        return false;
    /* A whole register's worth was most likely vectorized by hand, which the costs would miss. */
    if (type_bits(plan, LLVMTypeOf(value)) > MAX_BITS_UNASKED &&
        !loop_id_property(ir_loop_id(plan->loop), LOOP_DIRECTIVE))
        return false;
    unsigned bits = type_bits(plan, element);
    return bits == 8 || bits == 16 || bits == 32 || bits == 64;
}

static bool is_simple_intrinsic(LLVMValueRef inst) {
    static const char *const names[] = {"llvm.fmuladd", "llvm.fma",    "llvm.fabs",
                                        "llvm.sqrt",    "llvm.minnum", "llvm.maxnum"};
    for (unsigned i = 0; i < COUNT_OF(names); i++)
        if (string_equals(ir_intrinsic_name(inst), names[i]))
            return true;
    return false;
}

static bool is_known_element(LLVMValueRef vector, LLVMValueRef index) {
    return LLVMIsAConstantInt(index) && LLVMConstIntGetZExtValue(index) < element_count(vector);
}

static bool has_form_for_elements(const Importer *importer, LLVMValueRef inst) {
    if (is_in_access_group(inst, importer->serial_group))
        return false;
    switch (LLVMGetInstructionOpcode(inst)) {
    case LLVMExtractElement:
        return is_known_element(LLVMGetOperand(inst, 0), LLVMGetOperand(inst, 1));
    case LLVMInsertElement:
        return is_known_element(inst, LLVMGetOperand(inst, 2));
    case LLVMPHI:
        return LLVMGetInstructionParent(inst) != ir_loop_header(importer->plan->loop);
    case LLVMBitCast:
        return !is_vector(inst) || !is_vector(LLVMGetOperand(inst, 0));
    case LLVMLoad:
    case LLVMStore:
        return LLVMGetOrdering(inst) == LLVMAtomicOrderingNotAtomic &&
               is_lane_type(LLVMTypeOf(LLVMGetOperand(inst, LLVMIsAStoreInst(inst) != NULL)));
    case LLVMShuffleVector:
    case LLVMSelect:
    case LLVMFreeze:
    case LLVMFNeg:
    case LLVMSIToFP:
    case LLVMFPToSI:
    case LLVMFPExt:
    case LLVMFPTrunc:
        return true;
    default:
        return LLVMIsABinaryOperator(inst) || is_simple_intrinsic(inst);
    }
}

static bool touches_vector(LLVMValueRef inst) {
    for (int i = 0; i < LLVMGetNumOperands(inst); i++)
        if (is_vector(LLVMGetOperand(inst, i)))
            return true;
    return is_vector(inst);
}

static bool can_split(const Importer *importer, LLVMValueRef inst) {
    const Plan *plan = importer->plan;
    for (int i = -1; i < LLVMGetNumOperands(inst); i++) {
        LLVMValueRef value = i < 0 ? inst : LLVMGetOperand(inst, i);
        bool is_cast_end = LLVMIsABitCastInst(inst);
        if (((is_vector(value) || is_cast_end) && !is_short_vector(plan, value)) ||
            (is_vector(value) && map_get(&importer->private_derived, value)))
            return false;
    }
    return LLVMByteOrder(plan->layout) == LLVMLittleEndian && has_form_for_elements(importer, inst);
}

static void keep_whole(Importer *importer, ValueVec *pending, LLVMValueRef inst) {
    if (!map_get(&importer->split, inst))
        return;
    map_put(importer->plan->arena, &importer->split, inst, NULL);
    vec_push(importer->plan->arena, pending, inst);
}

void find_split_vectors(Importer *importer) {
    Plan *plan = importer->plan;
    ValueVec whole = {0};
    each_loop_block (block, plan->loop) {
        each_ir_inst (inst, block) {
            if (!touches_vector(inst))
                continue;
            if (can_split(importer, inst))
                map_put(plan->arena, &importer->split, inst, NEW(plan->arena, InstVec));
            else
                vec_push(plan->arena, &whole, inst);
        }
    }
    vec_each (inst, whole) {
        for (int i = 0; i < LLVMGetNumOperands(inst); i++)
            if (is_vector(LLVMGetOperand(inst, i)))
                keep_whole(importer, &whole, LLVMGetOperand(inst, i));
        each_ir_use (use, inst)
            if (is_vector(inst))
                keep_whole(importer, &whole, LLVMGetUser(use));
    }
}

static Inst *build_field(Builder *b, Inst *whole, LLVMTypeRef type, unsigned index) {
    Plan *plan = b->plan;
    unsigned bits = type_bits(plan, type);
    Inst *number = build_cast(b, OP_BITCAST, whole, int_type(plan, type_bits(plan, whole->type)));
    if (index > 0)
        number = build_binary_int(b, OP_LSHR, number, (int64_t)index * bits);
    return build_cast(b, OP_BITCAST, build_cast(b, OP_TRUNC, number, int_type(plan, bits)), type);
}

Inst *imported_element(Importer *importer, LLVMValueRef value, unsigned index) {
    Plan *plan = importer->plan;
    if (!is_vector(value))
        return imported(importer, value);
    const InstVec *elements = map_get(&importer->split, value);
    if (elements)
        return inst_current(elements->items[index]);
    LLVMValueRef constant = LLVMIsAConstant(value) ? LLVMGetAggregateElement(value, index) : NULL;
    if (constant)
        return plan_input(plan, constant);
    /* Another element may be poison, which would spoil the whole number. */
    Builder b = builder_at_end(plan, plan->entry);
    Inst *frozen =
        build_inst(&b, OP_FREEZE, LLVMTypeOf(value), plan_input(plan, value), NULL, NULL);
    return build_field(&b, frozen, element_type(value), index);
}

static Inst *import_joined(Importer *importer, Builder *b, LLVMValueRef vector, LLVMTypeRef type) {
    Plan *plan = importer->plan;
    unsigned bits = type_bits(plan, element_type(vector));
    Inst *whole = plan_int(plan, int_type(plan, type_bits(plan, type)), 0);
    for (unsigned i = 0; i < element_count(vector); i++) {
        Inst *part =
            build_cast(b, OP_BITCAST, imported_element(importer, vector, i), int_type(plan, bits));
        part = build_cast(b, OP_ZEXT, part, whole->type);
        whole = build_binary(b, OP_OR, whole, build_binary_int(b, OP_SHL, part, (int64_t)i * bits));
    }
    return build_cast(b, OP_BITCAST, whole, type);
}

static Inst *import_element_access(Importer *importer, Builder *b, LLVMValueRef origin,
                                   unsigned index) {
    Plan *plan = importer->plan;
    LLVMValueRef vector = LLVMIsAStoreInst(origin) ? LLVMGetOperand(origin, 0) : origin;
    unsigned bytes = type_bytes(plan, element_type(vector));
    Inst *value = vector == origin ? NULL : imported_element(importer, vector, index);
    Inst *access = import_access(importer, b, origin, index * bytes, element_type(vector), value);
    access->is_original = false;
    return access;
}

static Inst *import_shuffled(Importer *importer, LLVMValueRef shuffle, unsigned index) {
    int source = LLVMGetMaskValue(shuffle, index);
    unsigned count = element_count(LLVMGetOperand(shuffle, 0));
    if (source == LLVMGetUndefMaskElem())
        return plan_poison(importer->plan, element_type(shuffle));
    return imported_element(importer, LLVMGetOperand(shuffle, (unsigned)source / count),
                            (unsigned)source % count);
}

static Inst *import_element(Importer *importer, Builder *b, LLVMValueRef origin, unsigned index) {
    switch (LLVMGetInstructionOpcode(origin)) {
    case LLVMLoad:
    case LLVMStore:
        return import_element_access(importer, b, origin, index);
    case LLVMInsertElement: {
        bool is_new = LLVMConstIntGetZExtValue(LLVMGetOperand(origin, 2)) == index;
        return imported_element(importer, LLVMGetOperand(origin, is_new), index);
    }
    case LLVMShuffleVector:
        return import_shuffled(importer, origin, index);
    case LLVMBitCast:
        return build_field(b, imported(importer, LLVMGetOperand(origin, 0)), element_type(origin),
                           index);
    case LLVMPHI: {
        Inst *phi = build_inst(b, OP_PHI, element_type(origin), NULL, NULL, NULL);
        phi->detail = index;
        return phi;
    }
    default: {
        InstVec operands = {0};
        for (unsigned i = 0; i < ir_value_operand_count(origin); i++)
            vec_push(b->plan->arena, &operands,
                     imported_element(importer, LLVMGetOperand(origin, i), index));
        return import_operation(b, origin, element_type(origin), operands);
    }
    }
}

Inst *import_split_instruction(Importer *importer, Builder *b, LLVMValueRef origin) {
    LLVMValueRef first = LLVMGetOperand(origin, 0);
    if (LLVMIsAExtractElementInst(origin))
        return imported_element(importer, first,
                                (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(origin, 1)));
    if (LLVMIsABitCastInst(origin) && !is_vector(origin))
        return import_joined(importer, b, first, LLVMTypeOf(origin));
    InstVec *elements = map_get(&importer->split, origin);
    for (unsigned i = 0; i < element_count(LLVMIsAStoreInst(origin) ? first : origin); i++)
        vec_push(b->plan->arena, elements, import_element(importer, b, origin, i));
    return NULL;
}
