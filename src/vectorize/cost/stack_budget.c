#include "vectorize/cost/stack_budget.h"

#include "bridge/ir.h"
#include "plan/import.h"
#include "shelf/shelf.h"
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

static int64_t private_bytes_of_lane(const Plan *plan) {
    int64_t bytes = 0;
    each_inst (inst, plan->entry)
        bytes += inst->op == OP_PRIVATE ? inst->detail : 0;
    return bytes;
}

unsigned lanes_that_fit_stack(const Plan *plan) {
    int64_t each = private_bytes_of_lane(plan);
    if (each == 0)
        return MAX_LANES;
    int64_t lanes = spare_storage(plan, 0) / each;
    return lanes < 0 ? 0 : lanes < MAX_LANES ? (unsigned)lanes : MAX_LANES;
}

/* A call might never return, and the block with it. */
static bool can_borrow(const Plan *plan) {
    each_inst (inst, plan->entry)
        if (inst->op == OP_PRIVATE && inst->detail && LLVMGetAlignment(inst->origin) > CACHE_LINE)
            return false;
    return most_storage(plan) == MOST_STORAGE && !checks_every_byte(plan->function) &&
           has_shelf(plan->function);
}

unsigned lanes_with_private_arrays(const Plan *plan) {
    enum { MOST_BORROWED = 256 * 1024 }; /* which the second level of cache holds */
    int64_t on_stack = lanes_that_fit_stack(plan), wanted = plan->machine.vector_bits / 16;
    if (on_stack >= wanted || !can_borrow(plan))
        return (unsigned)on_stack;
    int64_t borrowed = MOST_BORROWED / private_bytes_of_lane(plan);
    return (unsigned)(borrowed < wanted ? borrowed : wanted);
}
