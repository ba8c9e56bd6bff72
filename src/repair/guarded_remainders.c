/* Keep LLVM from moving an fmod out from under the test that makes it safe.
 *
 *     y = fabsf(x) < 1e6f ? fmodf(x, 360) : 0;
 *
 * Seeing that this call cannot fail, LLVM makes an `frem nnan` of it, which may run anywhere. But
 * that becomes the same call in the end, and sets errno. So under a condition it is a call again.
 */
#include "bridge/ir.h"
#include "depend/loops.h"
#include "repair/repair.h"

static const char *const names[] = {"fmodf", "fmod", "fmodl"};

/* Without errno the front end writes `frem` itself, and declares no library function. */
static LLVMValueRef function_behind(LLVMValueRef inst) {
    if (LLVMGetInstructionOpcode(inst) != LLVMFRem ||
        !(LLVMGetFastMathFlags(inst) & LLVMFastMathNoNaNs))
        return NULL;
    LLVMTypeRef type = LLVMTypeOf(inst);
    LLVMTypeRef signature = LLVMFunctionType(type, (LLVMTypeRef[]){type, type}, 2, false);
    LLVMModuleRef module =
        LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInstructionParent(inst)));
    for (unsigned i = 0; i < COUNT_OF(names); i++) {
        LLVMValueRef known = LLVMGetNamedFunction(module, names[i]);
        if (known && LLVMIsDeclaration(known) && LLVMGlobalGetValueType(known) == signature)
            return known;
    }
    return NULL;
}

static bool is_conditional(Analyses *analyses, LLVMBasicBlockRef block) {
    IrLoop *loop = ir_loop_of_block(analyses, block);
    if (!loop)
        return block != LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(block));
    return !ir_loop_latch(loop) || !ir_dominates(analyses, block, ir_loop_latch(loop));
}

static void make_call(LLVMValueRef remainder, LLVMValueRef callee) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(remainder));
    LLVMPositionBuilderBefore(builder, remainder);
    LLVMValueRef operands[] = {LLVMGetOperand(remainder, 0), LLVMGetOperand(remainder, 1)};
    LLVMValueRef call =
        LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, operands, 2, "");
    ir_add_call_attribute(call, "nobuiltin");
    LLVMReplaceAllUsesWith(remainder, call);
    LLVMInstructionEraseFromParent(remainder);
    LLVMDisposeBuilder(builder);
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    bool is_declared = false;
    for (unsigned i = 0; i < COUNT_OF(names); i++)
        is_declared |= LLVMGetNamedFunction(module, names[i]) != NULL;
    if (!is_declared)
        return false;
    Arena *arena = arena_new();
    ValueVec guarded = {0};
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            if (function_behind(inst) && is_conditional(analyses, block))
                vec_push(arena, &guarded, inst);
    vec_each (remainder, guarded)
        make_call(remainder, function_behind(remainder));
    arena_free(arena);
    return guarded.count > 0;
}

const IrPass pass_guarded_remainders = {
    .name = "weft-guarded-remainders", .run_on_function = run, .is_required = true};
