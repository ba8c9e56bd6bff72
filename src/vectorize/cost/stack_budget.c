#include "vectorize/cost/stack_budget.h"

#include "bridge/ir.h"
#include "plan/import.h"
#include "vectorize/legality/dependence.h"
#include "vectorize/math/math.h"
#include "vectorize/pass/pass.h"

/* In bytes. The first leaves room for spills within 32 KiB; a callee may need as much again. */
enum { MOST_STORAGE = 28 * 1024, MOST_ACROSS_CALLS = 2 * 1024 };

/* One that ends the program hardly counts, and math routines call nothing of the user's. */
static bool may_call_program(const Plan *plan, LLVMValueRef inst) {
    return LLVMIsACallInst(inst) && !*ir_intrinsic_name(inst) && is_in_loop(plan, inst) &&
           !is_math_call(plan, inst);
}

static int64_t most_storage(const Plan *plan) {
    each_loop_block (block, plan->loop)
        each_ir_inst (inst, block)
            if (may_call_program(plan, inst))
                return MOST_ACROSS_CALLS;
    return MOST_STORAGE;
}

int64_t spare_storage(const Plan *plan, int64_t lanes) {
    int64_t room = most_storage(plan);
    each_inst (inst, plan->entry)
        if (inst->op == OP_PRIVATE)
            room -= inst->detail * lanes + PRIVATE_MARGIN + LLVMGetAlignment(inst->origin);
    return room;
}

unsigned lanes_that_fit_stack(const Plan *plan) {
    int64_t each = 0;
    each_inst (inst, plan->entry)
        each += inst->op == OP_PRIVATE ? inst->detail : 0;
    if (each == 0)
        return MAX_LANES;
    int64_t lanes = spare_storage(plan, 0) / each;
    return lanes < 0 ? 0 : lanes < MAX_LANES ? (unsigned)lanes : MAX_LANES;
}
