/* Dispatch a small switch in vector code by compares.
 *
 * LLVM makes a table of jumps from four cases on. Processors foresee such a jump less well than two
 * or three branches, and a vector loop has long chains of results to drain when they fail. The back
 * end takes this choice for a whole function, so one large switch keeps the tables for all. */
#include "vectorize/late/late.h"

#include "bridge/ir.h"
#include "target/function_options.h"

enum { FEWEST_CASES_OF_A_TABLE = 4, MOST_COMPARED_CASES = 8 };

static bool computes_vectors(LLVMBasicBlockRef block) {
    each_ir_inst (inst, block)
        if (LLVMGetTypeKind(LLVMTypeOf(inst)) == LLVMVectorTypeKind)
            return true;
    return false;
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    (void)analyses;
    if (!ir_string_attribute(function, VECTORIZED_ATTRIBUTE) ||
        skips_pass(function, "small-switches"))
        return false;
    bool gains = false;
    each_ir_block (block, function) {
        LLVMValueRef dispatch = LLVMIsASwitchInst(LLVMGetBasicBlockTerminator(block));
        unsigned cases = dispatch ? LLVMGetNumSuccessors(dispatch) - 1 : 0;
        if (cases > MOST_COMPARED_CASES)
            return false;
        for (unsigned i = 1; cases >= FEWEST_CASES_OF_A_TABLE && i <= cases; i++)
            gains = gains || computes_vectors(LLVMGetSuccessor(dispatch, i));
    }
    if (gains)
        ir_set_string_attribute(function, "no-jump-tables", "true");
    return gains;
}

const IrPass pass_small_switches = {.name = "weft-small-switches", .run_on_function = run};
