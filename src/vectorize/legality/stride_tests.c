#include "vectorize/legality/stride_tests.h"

#include "bridge/memory.h"
#include "formats/fortran_descriptor.h"

static bool is_first_stride(LLVMValueRef value) {
    int64_t offset = 0;
    if (!LLVMIsALoadInst(value) || LLVMTypeOf(value) != LLVMInt64TypeInContext(ir_context(value)))
        return false;
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(value));
    ir_strip_offset(pointer_of(value), LLVMGetGlobalParent(function), &offset);
    return offset == dimension_at(0) + STRIDE_AT &&
           is_fortran_module(LLVMGetGlobalParent(function));
}

static bool is_stride_test(LLVMValueRef test, unsigned *budget) {
    if (!LLVMIsAInstruction(test) || !spend(budget))
        return false;
    if (LLVMGetInstructionOpcode(test) == LLVMAnd)
        return is_stride_test(LLVMGetOperand(test, 0), budget) &&
               is_stride_test(LLVMGetOperand(test, 1), budget);
    return LLVMGetICmpPredicate(test) == LLVMIntEQ && LLVMIsAConstantInt(LLVMGetOperand(test, 1)) &&
           !LLVMIsNull(LLVMGetOperand(test, 1)) && is_first_stride(LLVMGetOperand(test, 0));
}

void add_stride_tests(Arena *arena, IrLoop *loop, StrideVec *strides) {
    if (ir_loop_child_count(loop) == 0)
        return;
    each_loop_block (block, loop) {
        LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(block));
        if (branch && LLVMIsConditional(branch) &&
            is_stride_test(LLVMGetCondition(branch), &(unsigned){EXPRESSION_BUDGET}))
            vec_push(arena, strides, (Stride){LLVMGetCondition(branch), branch, true});
    }
}

bool reads_tested_descriptor(Analyses *analyses, const IrLoop *loop, LLVMValueRef load) {
    LLVMValueRef descriptor = LLVMIsAArgument(pointer_of(load));
    if (!descriptor || !type_is_pointer(LLVMTypeOf(load)))
        return false;
    each_ir_use (use, descriptor) {
        if (!LLVMIsAGetElementPtrInst(LLVMGetUser(use)))
            continue;
        each_ir_use (field_use, LLVMGetUser(use)) {
            LLVMValueRef stride = LLVMGetUser(field_use);
            if (is_first_stride(stride) && !is_in(loop, stride) &&
                ir_dominates(analyses, LLVMGetInstructionParent(stride), ir_loop_header(loop)))
                return true;
        }
    }
    return false;
}
