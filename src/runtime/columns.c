/* Find a column of an assumed-shape array by its offset in bytes.
 *
 *     &a[((j * stride) >> 3) + i]      =>      &((char *)a + j * stride)[i]
 *
 * The first is flang's, in its copy of a loop for contiguous columns. The shift drops only zeros,
 * but scalar evolution cannot see through it, and so knows no step along any other dimension. */
#include "bridge/ir.h"
#include "depend/values.h"
#include "formats/fortran_descriptor.h"
#include "runtime/runtime.h"
#include "target/function_options.h"

#include <llvm-c/Target.h>

static bool is_number(LLVMValueRef value, uint64_t number) {
    return LLVMIsAConstantInt(value) && LLVMConstIntGetZExtValue(value) == number;
}

static bool is_operation(LLVMValueRef value, LLVMOpcode opcode) {
    return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == opcode;
}

/* No expression of the program's own reads one. */
static bool is_stride(LLVMValueRef value) {
    enum { DESCRIPTOR, FIRST, FIELD, DIMENSION, PART, OPERANDS };
    LLVMValueRef address =
        LLVMIsALoadInst(value) ? LLVMIsAGetElementPtrInst(LLVMGetOperand(value, 0)) : NULL;
    return address && LLVMGetNumOperands(address) == OPERANDS &&
           is_number(LLVMGetOperand(address, FIELD), DIMENSIONS_FIELD) &&
           is_number(LLVMGetOperand(address, PART), STRIDE_FIELD);
}

static bool is_sum_of_strides(LLVMValueRef value) {
    if (is_operation(value, LLVMAdd))
        return is_sum_of_strides(LLVMGetOperand(value, 0)) &&
               is_sum_of_strides(LLVMGetOperand(value, 1));
    return is_operation(value, LLVMMul) && is_stride(LLVMGetOperand(value, 0));
}

static bool remove_shift(LLVMBuilderRef builder, LLVMTargetDataRef layout, LLVMValueRef address) {
    if (LLVMGetNumOperands(address) != 2 || !is_operation(LLVMGetOperand(address, 1), LLVMAdd))
        return false;
    LLVMValueRef index = LLVMGetOperand(address, 1), shift = LLVMGetOperand(index, 0);
    uint64_t element_bytes = LLVMABISizeOfType(layout, LLVMGetGEPSourceElementType(address));
    if (!is_operation(shift, LLVMAShr) || __builtin_popcountll(element_bytes) != 1 ||
        !is_number(LLVMGetOperand(shift, 1), (uint64_t)__builtin_ctzll(element_bytes)) ||
        !is_sum_of_strides(LLVMGetOperand(shift, 0)))
        return false;
    LLVMValueRef bytes = LLVMGetOperand(shift, 0);
    LLVMPositionBuilderBefore(builder, address);
    LLVMSetOperand(address, 0,
                   LLVMBuildGEP2(builder, LLVMInt8TypeInContext(ir_context(address)),
                                 LLVMGetOperand(address, 0), &bytes, 1, ""));
    LLVMSetOperand(address, 1, LLVMGetOperand(index, 1));
    return true;
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    (void)analyses;
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    if (!is_fortran_module(module) || !options_of(function).vectorize ||
        skips_pass(function, "byte-columns"))
        return false;
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(function));
    bool has_changed = false;
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            if (LLVMIsAGetElementPtrInst(inst))
                has_changed |= remove_shift(builder, LLVMGetModuleDataLayout(module), inst);
    LLVMDisposeBuilder(builder);
    return has_changed;
}

const IrPass pass_byte_columns = {.name = "weft-byte-columns", .run_on_function = run};
