/* Clang parses `#pragma unroll_and_jam`, but leaves out the pass that does it. This runs that pass
 * in the functions that ask for it, and in no others, where some targets would apply it unasked. */
#include "bridge/ir.h"
#include "bridge/loops.h"
#include "bridge/metadata.h"
#include "directive/directive.h"

#include <llvm-c/Transforms/PassBuilder.h>

static bool asks_for_it(LLVMValueRef function) {
    unsigned kind = loop_id_kind();
    each_ir_block (block, function) {
        LLVMMetadataRef id = md_attached(LLVMGetBasicBlockTerminator(block), kind);
        if (loop_id_property(id, "llvm.loop.unroll_and_jam.enable") ||
            loop_id_property(id, "llvm.loop.unroll_and_jam.count"))
            return true;
    }
    return false;
}

static bool unroll_and_jam(LLVMValueRef function, Analyses *analyses) {
    if (!asks_for_it(function))
        return false;
    analyses_invalidate(analyses, function);
    expire_directives(function);
    /* The inner loop has to run in every outer iteration, so its guard is moved out first. */
    LLVMPassBuilderOptionsRef settings = LLVMCreatePassBuilderOptions();
    LLVMConsumeError(LLVMRunPassesOnFunction(
        function,
        "loop-mssa(simple-loop-unswitch<nontrivial>),simplifycfg,loop(loop-unroll-and-jam)", NULL,
        settings));
    LLVMDisposePassBuilderOptions(settings);
    return true;
}

const IrPass pass_unroll_and_jam = {.name = "weft-unroll-and-jam",
                                    .run_on_function = unroll_and_jam};
