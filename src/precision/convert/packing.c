/* Shrink the objects that places/packing.c has found, and all the offsets and lengths in them.
 *
 *     getelementptr [8 x float], p, i, k     =>     getelementptr [8 x i16], p, i, k
 *     memcpy(p, q, n)                        =>     memcpy(p, q, n / 2) */
#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "bridge/modules.h"
#include "precision/convert/conversion.h"
#include "precision/program/layout.h"

static LLVMTypeRef packed_type(const Program *program, LLVMTypeRef type) {
    if (is_real_type(type))
        return LLVMIntTypeInContext(program->context, SHORT_BITS);
    if (is_array_type(type))
        return LLVMArrayType2(packed_type(program, LLVMGetElementType(type)), element_count(type));
    LLVMTypeRef *members = NEW_ARRAY(program->arena, LLVMTypeRef, element_count(type));
    for (unsigned i = 0; i < element_count(type); i++)
        members[i] = packed_type(program, LLVMStructGetTypeAtIndex(type, i));
    return LLVMStructTypeInContext(program->context, members, element_count(type), false);
}

static void pack_constant(const Program *program, const Node *user, const Use *use) {
    int64_t offset;
    LLVMValueRef base = ir_strip_offset(use->node->ir, program->module, &offset);
    LLVMValueRef distance = LLVMConstInt(LLVMIntPtrTypeInContext(program->context, program->layout),
                                         (uint64_t)(offset / packing_behind(use->node)), true);
    LLVMSetOperand(LLVMIsAArgument(user->ir) ? caller_of(user)->ir : user->ir, (unsigned)use->index,
                   LLVMConstGEP2(LLVMInt8TypeInContext(program->context), base, &distance, 1));
}

static void pack_offset(const Program *program, Node *node, IrValueVec *replaced) {
    IrValueVec indices = {0};
    for (int i = 1; i < LLVMGetNumOperands(node->ir); i++)
        vec_push(program->arena, &indices, LLVMGetOperand(node->ir, (unsigned)i));
    build_before(program, node->ir);
    node->converted = LLVMBuildGEPWithNoWrapFlags(
        program->builder, packed_type(program, LLVMGetGEPSourceElementType(node->ir)),
        LLVMGetOperand(node->ir, 0), indices.items, indices.count, "",
        LLVMGEPGetNoWrapFlags(node->ir));
    LLVMReplaceAllUsesWith(node->ir, node->converted);
    vec_push(program->arena, replaced, node->ir);
}

/* Upward. */
static void divide_operand(const Program *program, LLVMValueRef call, unsigned index,
                           unsigned packing) {
    LLVMValueRef size = LLVMGetOperand(call, index);
    LLVMValueRef divisor = LLVMConstInt(LLVMTypeOf(size), packing, false);
    build_before(program, call);
    LLVMValueRef is_uneven = LLVMBuildIsNotNull(
        program->builder, LLVMBuildURem(program->builder, size, divisor, ""), "");
    LLVMSetOperand(
        call, index,
        LLVMBuildAdd(program->builder, LLVMBuildUDiv(program->builder, size, divisor, ""),
                     LLVMBuildZExt(program->builder, is_uneven, LLVMTypeOf(size), ""), ""));
}

static void pack_block_move(const Program *program, LLVMValueRef call, unsigned packing) {
    static const char fields[] = "tbaa.struct";
    unsigned align = ir_attribute_kind("align");
    divide_operand(program, call, 2, packing);
    LLVMSetMetadata(call, md_kind(program->context, fields), NULL);
    for (unsigned index = 1; index <= 2; index++) {
        LLVMAttributeRef stated = LLVMGetCallSiteEnumAttribute(call, index, align);
        if (stated)
            LLVMSetInstrParamAlignment(call, index,
                                       (unsigned)LLVMGetEnumAttributeValue(stated) / packing ?: 1);
    }
}

void pack_addresses(Program *program, IrValueVec *replaced) {
    vec_each (node, program->nodes)
        for (unsigned i = 0; i < node->use_count; i++)
            if (operand(node, i)->op == OP_ADDRESS && packing_behind(operand(node, i)) > 1 &&
                node->uses[i].index >= 0 && node->op != OP_INERT)
                pack_constant(program, node, &node->uses[i]);
    vec_each (node, program->nodes) {
        unsigned packing = node->use_count > 0 ? packing_behind(operand(node, 0)) : 1;
        if (packing == 1)
            continue;
        if (node->op == OP_OFFSET)
            pack_offset(program, node, replaced);
        else if (is_access(node))
            LLVMSetAlignment(node->ir, LLVMGetAlignment(node->ir) / packing ?: 1);
        else if (node->op == OP_COPY_MEMORY || node->op == OP_FILL)
            pack_block_move(program, node->ir, packing);
    }
}

void pack_allocations(Program *program) {
    vec_each (object, program->objects) {
        LLVMValueRef old = object->packing && object->allocation ? object->allocation->ir : NULL;
        if (old && LLVMIsACallInst(old)) {
            divide_operand(program, old, 0, object->packing);
        } else if (old) {
            build_before(program, old);
            LLVMValueRef slot = LLVMBuildArrayAlloca(
                program->builder, packed_type(program, LLVMGetAllocatedType(old)),
                LLVMGetOperand(old, 0), "");
            LLVMSetAlignment(slot, LLVMGetAlignment(old));
            LLVMReplaceAllUsesWith(old, slot);
            LLVMInstructionEraseFromParent(old);
        }
    }
}
