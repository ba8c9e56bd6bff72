#include "depend/heat.h"

#include "bridge/ir.h"
#include "bridge/profiles.h"
#include "bridge/rewrite.h"
#include "depend/loops.h"

bool has_real_count(LLVMValueRef function) {
    return ir_entry_count(function) >= 0 && !ir_string_attribute(function, PREDICTED_ATTRIBUTE);
}

static bool is_measured(const IrLoop *loop) {
    return has_real_count(ir_loop_function(loop));
}

/* Zero if the branch has no weights. */
static double chance_to_leave(const IrLoop *loop, LLVMBasicBlockRef block) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    double chance = 0;
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        if (!ir_loop_contains(loop, LLVMGetSuccessor(branch, i)))
            chance += ir_successor_probability(branch, i);
    return chance > 0 ? chance : 0;
}

/* Other exits are left out, since not every trip comes to them. So this errs on the high side. */
double measured_trips(const IrLoop *loop) {
    LLVMBasicBlockRef header = ir_loop_header(loop), latch = ir_loop_latch(loop);
    if (!latch || !is_measured(loop))
        return 0;
    double stays = 1 - chance_to_leave(loop, header);
    if (latch != header)
        stays *= 1 - chance_to_leave(loop, latch);
    return stays < 1 ? 1 / (1 - stays) : 0;
}

bool is_cold_loop(Analyses *analyses, const IrLoop *loop) {
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++)
        if (!is_cold_loop(analyses, ir_loop_child(loop, i)))
            return false;
    return is_measured(loop) && ir_is_cold_block(analyses, ir_loop_header(loop));
}
