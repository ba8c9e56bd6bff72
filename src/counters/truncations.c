/* Take away truncations of a counter that its loop's guard makes needless.
 *
 *     (long)(int)(i + 1)     =>     i + 1
 *
 * Flang writes these in `do concurrent`. LLVM drops them late, if it can still see the guard, and
 * it cannot once the ways out of a test have joined ahead of the loop. */
#include "counters/truncations.h"

#include "depend/loops.h"

static bool is_with_constant(LLVMValueRef value, LLVMOpcode opcode) {
    return ir_has_opcode(value, opcode) && LLVMIsAConstantInt(LLVMGetOperand(value, 1));
}

static uint64_t constant_of(LLVMValueRef inst) {
    return LLVMConstIntGetZExtValue(LLVMGetOperand(inst, 1));
}

/* The form is ((counter << 32) + offset) >> shift. */
static void spell_out(Evolution *evolution, IrLoop *nest, LLVMValueRef down) {
    LLVMValueRef up = LLVMGetOperand(down, 0);
    LLVMTypeRef type = LLVMTypeOf(down);
    up = is_with_constant(up, LLVMAdd) ? LLVMGetOperand(up, 0) : up;
    if (LLVMGetIntTypeWidth(type) != 64 || !is_with_constant(up, LLVMShl) ||
        constant_of(up) != 32 || constant_of(down) > 32)
        return;
    each_ir_use (use, down)
        if (!is_in(nest, LLVMGetUser(use)))
            return;
    LLVMValueRef counter = LLVMGetOperand(up, 0);
    LLVMValueRef scale = LLVMConstInt(type, UINT64_C(1) << (32 - constant_of(down)), false);
    Scev *gap = scev_subtract(
        evolution, scev_of(evolution, down),
        scev_multiply(evolution, scev_of(evolution, scale), scev_of(evolution, counter)));
    if (scev_kind(gap) != SCEV_CONSTANT)
        return;
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(down));
    LLVMPositionBuilderBefore(builder, down);
    LLVMReplaceAllUsesWith(
        down, LLVMBuildAdd(builder, LLVMBuildMul(builder, counter, scale, ""),
                           LLVMConstInt(type, (uint64_t)scev_constant(gap), true), ""));
    LLVMDisposeBuilder(builder);
}

void spell_out_counters(Analyses *analyses, IrLoop *nest) {
    Evolution *evolution = evolution_of(analyses, ir_loop_function(nest));
    each_loop_block (block, nest)
        each_ir_inst (inst, block)
            if (is_with_constant(inst, LLVMAShr) && type_is_integer(LLVMTypeOf(inst)))
                spell_out(evolution, nest, inst);
}
