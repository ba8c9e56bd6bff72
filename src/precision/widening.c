/* Keep a widening product next to the extensions of its operands.
 *
 * LLVM hoists the extension of an invariant factor out of a loop. Instruction selection sees one
 * block at a time, so it then multiplies 64 bits by 64 where one 32-bit instruction would do. */
#include "precision/precision.h"

#include "bridge/ir.h"

static bool is_distant_extension(LLVMValueRef value, LLVMValueRef user) {
    return LLVMIsASExtInst(value) &&
           LLVMGetInstructionParent(value) != LLVMGetInstructionParent(user);
}

static bool sink_extensions(LLVMValueRef function, Analyses *analyses) {
    (void)analyses;
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetTypeContext(LLVMTypeOf(function)));
    bool has_changed = false;
    each_ir_block (block, function) {
        each_ir_inst (product, block) {
            bool is_wide = LLVMGetInstructionOpcode(product) == LLVMMul &&
                           LLVMGetTypeKind(LLVMTypeOf(product)) == LLVMIntegerTypeKind &&
                           LLVMGetIntTypeWidth(LLVMTypeOf(product)) >= 64;
            for (unsigned i = 0; is_wide && i < 2; i++) {
                LLVMValueRef factor = LLVMGetOperand(product, i);
                if (!is_distant_extension(factor, product))
                    continue;
                LLVMPositionBuilderBefore(builder, product);
                LLVMSetOperand(
                    product, i,
                    LLVMBuildSExt(builder, LLVMGetOperand(factor, 0), LLVMTypeOf(factor), ""));
                has_changed = true;
            }
        }
    }
    LLVMDisposeBuilder(builder);
    return has_changed;
}

static bool run_widening(LLVMModuleRef module, Analyses *analyses) {
    bool has_changed = false;
    if (!LLVMGetNamedMetadata(module, TUNED_MODULE, sizeof TUNED_MODULE - 1))
        return false;
    each_function (function, module)
        has_changed |= sink_extensions(function, analyses);
    return has_changed;
}

const IrPass pass_precision_widening = {
    .name = "weft-precision-widening",
    .run_on_module = run_widening,
};
