/* Keep LLVM's x86 back end from crashing on a product of eight 64-bit numbers.
 *
 * Where `vpmullq` is slow, LLVM 22 turns a product that is known to fit in 52 bits into
 * `vpmadd52luq`. For 512 bits it asks only whether the processor has that instruction, and not
 * whether the function may use such registers, which by default Intel's processors do not. The type
 * legalizer then meets a node that it cannot split.
 *
 * Products also come from addresses, reductions and divisions, some only within the back end, and
 * they may be Weft's, LLVM's or the source's. So none is looked for: a function with a vector that
 * could hold one is told that `vpmullq` is not slow, which turns off just that rewrite. */
#include "repair/repair.h"

#include "bridge/ir.h"
#include "bridge/target.h"
#include "support/text.h"

static bool is_wider_than_four_longs(LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind || LLVMGetVectorSize(type) <= 4)
        return false;
    LLVMTypeRef element = LLVMGetElementType(type);
    return LLVMGetTypeKind(element) == LLVMPointerTypeKind ||
           (LLVMGetTypeKind(element) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(element) > 32);
}

static bool has_wide_vector(LLVMValueRef function) {
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            if (is_wider_than_four_longs(LLVMTypeOf(inst)))
                return true;
    return false;
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    LLVMTypeRef eight_longs = LLVMVectorType(LLVMInt64TypeInContext(ir_context(function)), 8);
    if (!has_wide_vector(function) || !function_has_feature(function, "+avx512ifma") ||
        target_has_register_for(target_of(analyses, function), eight_longs))
        return false;
    Arena *arena = arena_new();
    const char *features = ir_string_attribute(function, "target-features") ?: "";
    ir_set_string_attribute(
        function, "target-features",
        arena_format(arena, "%s%s-slow-pmullq", features, *features ? "," : ""));
    arena_free(arena);
    return true;
}

const IrPass pass_wide_products = {
    .name = "weft-wide-products", .run_on_function = run, .is_required = true};
