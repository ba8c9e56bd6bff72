#include "depend/heat.h"

#include "bridge/profiles.h"
#include "bridge/rewrite.h"
#include "depend/loops.h"
#include "support/text.h"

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

static bool is_cold_by_profile(Analyses *analyses, const IrLoop *loop) {
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++)
        if (!is_cold_by_profile(analyses, ir_loop_child(loop, i)))
            return false;
    return ir_is_cold_block(analyses, ir_loop_header(loop));
}

/* One call for each statement of Fortran, and for each operand of C++'s << and >>. */
static bool handles_text(LLVMValueRef inst) {
    static const char functions[] =
        "printf fprintf sprintf snprintf __printf_chk __fprintf_chk __sprintf_chk __snprintf_chk "
        "puts fputs fgets __isoc* strtol strtoul strtod strtof strtok _FortranAioBegin* "
        "_ZNSo9_M_insert* _ZNSols* _ZNSi10_M_extract* _ZNSirs*";
    return (LLVMIsACallInst(inst) || LLVMIsAInvokeInst(inst)) &&
           is_one_of(ir_name(LLVMGetCalledValue(inst)), functions);
}

/* Counts in one direction, within the loop around. A message on the way out does not count. */
static unsigned count_text_nearby(const IrLoop *loop,
                                  LLVMBasicBlockRef (*next_block)(LLVMBasicBlockRef)) {
    enum { NEARBY = 1500 }; /* instructions */
    const IrLoop *parent = ir_loop_parent(loop);
    unsigned calls = 0, seen = 0;
    for (LLVMBasicBlockRef block = next_block(ir_loop_header(loop)); block && ++seen < NEARBY;
         block = next_block(block)) {
        if ((parent && !ir_loop_contains(parent, block)) ||
            LLVMIsAUnreachableInst(LLVMGetBasicBlockTerminator(block)))
            continue;
        each_ir_inst (inst, block) {
            seen++;
            calls += handles_text(inst);
        }
    }
    return calls;
}

/* Each time that such a loop starts, the program prints or parses, which takes far longer. */
static bool is_among_text(const IrLoop *loop) {
    enum { MANY_CALLS = 8 };
    return ir_loop_child_count(loop) == 0 &&
           count_text_nearby(loop, LLVMGetPreviousBasicBlock) +
                   count_text_nearby(loop, LLVMGetNextBasicBlock) >=
               MANY_CALLS;
}

bool is_cold_loop(Analyses *analyses, const IrLoop *loop) {
    return is_measured(loop) ? is_cold_by_profile(analyses, loop) : is_among_text(loop);
}
