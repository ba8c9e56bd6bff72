/* Put widening products in the form that a back end does best, once LLVM has done moving them.
 *
 * LLVM hoists the extension of an invariant factor out of a loop. Instruction selection sees one
 * block at a time, so it then multiplies 64 bits by 64 where one 32-bit instruction would do.
 * Cortex-M0 has no such instruction, and would call a routine for all 64 bits by 64. */
#include "precision/convert/widening.h"

#include "precision/program/program.h"

#include <llvm-c/DebugInfo.h>

static bool is_wide_product(LLVMValueRef instruction) {
    return LLVMGetInstructionOpcode(instruction) == LLVMMul &&
           LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMIntegerTypeKind &&
           LLVMGetIntTypeWidth(LLVMTypeOf(instruction)) >= 64;
}

static bool sink_extensions(LLVMBuilderRef builder, LLVMValueRef product) {
    bool has_changed = false;
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef factor = LLVMGetOperand(product, i);
        if (!LLVMIsASExtInst(factor) ||
            LLVMGetInstructionParent(factor) == LLVMGetInstructionParent(product))
            continue;
        LLVMSetOperand(product, i,
                       LLVMBuildSExt(builder, LLVMGetOperand(factor, 0), LLVMTypeOf(factor), ""));
        has_changed = true;
    }
    return has_changed;
}

static bool is_signed_word(LLVMValueRef value) {
    if (LLVMGetIntTypeWidth(LLVMTypeOf(value)) != 64)
        return false;
    if (LLVMIsAConstantInt(value))
        return LLVMConstIntGetSExtValue(value) == (int32_t)LLVMConstIntGetSExtValue(value);
    if (LLVMIsASExtInst(value))
        return LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(value, 0))) <= 32;
    bool is_shift = LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == LLVMAShr;
    return is_shift && LLVMIsAConstantInt(LLVMGetOperand(value, 1)) &&
           LLVMConstIntGetZExtValue(LLVMGetOperand(value, 1)) >= 32;
}

/* Long multiplication in halves of 16 bits, of which only the upper ones have a sign. */
static LLVMValueRef product_of_halves(LLVMBuilderRef b, LLVMValueRef product) {
    LLVMTypeRef wide = LLVMTypeOf(product), word = LLVMInt32TypeInContext(LLVMGetTypeContext(wide));
    LLVMValueRef half = LLVMConstInt(word, 16, false), mask = LLVMConstInt(word, 0xffff, false);
    LLVMValueRef whole[2], lower[2], upper[2];
    for (unsigned i = 0; i < 2; i++) {
        whole[i] = LLVMBuildTrunc(b, LLVMGetOperand(product, i), word, "");
        lower[i] = LLVMBuildAnd(b, whole[i], mask, "");
        upper[i] = LLVMBuildAShr(b, whole[i], half, "");
    }
    LLVMValueRef carry = LLVMBuildLShr(b, LLVMBuildMul(b, lower[0], lower[1], ""), half, "");
    LLVMValueRef first = LLVMBuildAdd(b, LLVMBuildMul(b, upper[0], lower[1], ""), carry, "");
    LLVMValueRef second = LLVMBuildAdd(b, LLVMBuildMul(b, lower[0], upper[1], ""),
                                       LLVMBuildAnd(b, first, mask, ""), "");
    LLVMValueRef high = LLVMBuildMul(b, upper[0], upper[1], "");
    high = LLVMBuildAdd(b, high, LLVMBuildAShr(b, first, half, ""), "");
    high = LLVMBuildAdd(b, high, LLVMBuildAShr(b, second, half, ""), "");
    high = LLVMBuildShl(b, LLVMBuildZExt(b, high, wide, ""), LLVMConstInt(wide, 32, false), "");
    LLVMValueRef low = LLVMBuildMul(b, whole[0], whole[1], "");
    return LLVMBuildOr(b, high, LLVMBuildZExt(b, low, wide, ""), "");
}

static bool run_widening(LLVMModuleRef module, Analyses *analyses) {
    (void)analyses;
    if (!LLVMGetNamedMetadata(module, TUNED_MODULE, sizeof TUNED_MODULE - 1))
        return false;
    bool lacks_instruction = lacks_long_multiply(module);
    bool has_changed = false;
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    each_function (function, module) {
        each_ir_block (block, function) {
            for (LLVMValueRef next, at = LLVMGetFirstInstruction(block); at; at = next) {
                next = LLVMGetNextInstruction(at);
                if (!is_wide_product(at))
                    continue;
                LLVMPositionBuilderBefore(builder, at);
                LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(at));
                has_changed |= sink_extensions(builder, at);
                if (!lacks_instruction || !is_signed_word(LLVMGetOperand(at, 0)) ||
                    !is_signed_word(LLVMGetOperand(at, 1)))
                    continue;
                LLVMReplaceAllUsesWith(at, product_of_halves(builder, at));
                LLVMInstructionEraseFromParent(at);
                has_changed = true;
            }
        }
    }
    LLVMDisposeBuilder(builder);
    return has_changed;
}

const IrPass pass_precision_widening = {
    .name = "weft-precision-widening",
    .run_on_module = run_widening,
};
