/* Keep the sign of a product of shorts that is computed in more than 32 bits.
 *
 *     out[i] = (long)a[i] * b[i] >> 20;
 *
 * For x86, LLVM 22 turns such a product, shifted right by more than 16 and truncated, into `pmulhw`
 * and a shift that drops the sign. It gets a product in 32 bits right, and that is always enough.
 */
#include "bridge/ir.h"
#include "bridge/memory.h"
#include "bridge/rewrite.h"
#include "depend/values.h"
#include "repair/repair.h"
#include "target/function_options.h"
#include "target/tested_targets.h"

enum { MOST_SHUFFLES = 3 };

/* The code generator knows this of vectors that are put together from scalars too. */
static bool holds_shorts(LLVMValueRef value, LLVMValueRef function, unsigned bits,
                         unsigned *budget) {
    if (LLVMIsUndef(value))
        return true;
    if (!LLVMIsAShuffleVectorInst(value) && !LLVMIsAInsertElementInst(value))
        return ir_known_sign_bits(value, function) > bits - 16;
    return spend(budget) && holds_shorts(LLVMGetOperand(value, 0), function, bits, budget) &&
           holds_shorts(LLVMGetOperand(value, 1), function, bits, budget);
}

static bool is_wide_product_of_shorts(LLVMValueRef inst) {
    LLVMTypeRef type = LLVMTypeOf(inst);
    if (LLVMGetInstructionOpcode(inst) != LLVMMul || LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        return false;
    unsigned bits = LLVMGetIntTypeWidth(LLVMGetElementType(type)), budget = EXPRESSION_BUDGET;
    return bits > 32 &&
           holds_shorts(LLVMGetOperand(inst, 0), ir_function_of(inst), bits, &budget) &&
           holds_shorts(LLVMGetOperand(inst, 1), ir_function_of(inst), bits, &budget);
}

/* A product that is only a term of sums meets no shift, and is faster as it is. */
static bool is_only_added(LLVMValueRef product, unsigned shuffles) {
    each_ir_use (use, product) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!ir_has_opcode(user, LLVMAdd) && !ir_calls(user, "llvm.vector.reduce.add.") &&
            !(LLVMIsAShuffleVectorInst(user) && shuffles > 0 && is_only_added(user, shuffles - 1)))
            return false;
    }
    return true;
}

static LLVMValueRef multiply_in_32_bits(LLVMBuilderRef builder, LLVMValueRef product) {
    LLVMTypeRef type = LLVMTypeOf(product);
    LLVMTypeRef words =
        LLVMVectorType(LLVMInt32TypeInContext(LLVMGetTypeContext(type)), LLVMGetVectorSize(type));
    LLVMPositionBuilderBefore(builder, product);
    LLVMValueRef left = LLVMBuildTrunc(builder, LLVMGetOperand(product, 0), words, "");
    LLVMValueRef right = LLVMBuildTrunc(builder, LLVMGetOperand(product, 1), words, "");
    return LLVMBuildSExt(builder, LLVMBuildMul(builder, left, right, ""), type, "");
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    if (!ir_string_attribute(function, VECTORIZED_ATTRIBUTE) || !is_for_x86(function))
        return false;
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(function));
    bool changed = false;
    each_ir_block (block, function) {
        each_ir_inst (inst, block) {
            if (!is_wide_product_of_shorts(inst) || is_only_added(inst, MOST_SHUFFLES))
                continue;
            LLVMReplaceAllUsesWith(inst, multiply_in_32_bits(builder, inst));
            changed = true;
        }
    }
    LLVMDisposeBuilder(builder);
    if (changed)
        ir_erase_dead_code(analyses, function);
    return changed;
}

const IrPass pass_short_products = {.name = "weft-short-products", .run_on_function = run};
