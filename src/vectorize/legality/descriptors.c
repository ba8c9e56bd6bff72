/* Find the strides that a loop reads from Fortran's array descriptors.
 *
 * An assumed-shape array or a pointer may be a section, so its elements are a run-time number of
 * bytes apart. In the first dimension that is nearly always the size of one. */
#include "vectorize/legality/descriptors.h"

#include "bridge/memory.h"
#include "formats/fortran_descriptor.h"

#include <llvm-c/Target.h>

enum { MAX_ACCESSES = 64 };

static bool are_apart_by_constant(Evolution *evolution, LLVMValueRef first, LLVMValueRef second,
                                  int64_t *bytes) {
    Scev *gap = scev_subtract(evolution, scev_of(evolution, pointer_of(second)),
                              scev_of(evolution, pointer_of(first)));
    bool is_constant = gap && scev_kind(gap) == SCEV_CONSTANT;
    *bytes = is_constant ? scev_constant(gap) : 0;
    return is_constant;
}

/* 0 if the stride is of no array that is accessed, or of one whose elements have several parts. */
static unsigned element_bytes(Evolution *evolution, ValueVec accesses, LLVMValueRef stride) {
    LLVMValueRef first = NULL;
    vec_each (access, accesses) {
        LLVMValueRef base = LLVMIsALoadInst(underlying_object(pointer_of(access)));
        int64_t gap;
        if (!base || !are_apart_by_constant(evolution, base, stride, &gap) ||
            gap != dimension_at(0) + STRIDE_AT)
            continue;
        first = first ?: access;
        if (are_apart_by_constant(evolution, first, access, &gap) && gap != 0)
            return 0;
    }
    if (!first)
        return 0;
    return (unsigned)bytes_moved(first);
}

static bool moves_with(Scev *index, const IrLoop *loop, unsigned *budget) {
    bool moves = induction_of(index, loop).step;
    for (unsigned i = 0; !moves && i < scev_operand_count(index) && spend(budget); i++)
        moves = moves_with(scev_operand(index, i), loop, budget);
    return moves;
}

/* At -O3 flang tests some strides itself, and the loop that still uses one is for other values. */
static bool is_tested(LLVMValueRef stride) {
    each_ir_use (use, stride)
        if (LLVMIsAICmpInst(LLVMGetUser(use)))
            return true;
    return false;
}

/* A product with a stride in bytes is the whole offset of a byte address. */
static bool is_byte_offset(LLVMValueRef inst) {
    if (LLVMGetInstructionOpcode(inst) != LLVMMul ||
        LLVMTypeOf(inst) != LLVMInt64TypeInContext(ir_context(inst)))
        return false;
    each_ir_use (use, inst) {
        LLVMValueRef address = LLVMIsAGetElementPtrInst(LLVMGetUser(use));
        if (address &&
            LLVMGetGEPSourceElementType(address) == LLVMInt8TypeInContext(ir_context(inst)))
            return true;
    }
    return false;
}

StrideVec find_descriptor_strides(Arena *arena, Evolution *evolution, IrLoop *loop) {
    ValueVec accesses = {0}, products = {0};
    each_loop_block (block, loop) {
        each_ir_inst (inst, block) {
            if (LLVMIsALoadInst(inst) || LLVMIsAStoreInst(inst))
                vec_push(arena, &accesses, inst);
            else if (is_byte_offset(inst))
                vec_push(arena, &products, inst);
        }
    }
    StrideVec strides = {0};
    for (unsigned i = 0; accesses.count <= MAX_ACCESSES && i < 2 * products.count; i++) {
        LLVMValueRef product = products.items[i / 2];
        LLVMValueRef load = LLVMIsALoadInst(LLVMGetOperand(product, i % 2));
        if (!load || is_tested(load) ||
            !moves_with(scev_of(evolution, LLVMGetOperand(product, 1 - i % 2)), loop,
                        &(unsigned){EXPRESSION_BUDGET}))
            continue;
        unsigned bytes = element_bytes(evolution, accesses, load);
        if (bytes > 1)
            vec_push(arena, &strides, (Stride){load, product, bytes});
    }
    return strides;
}
