/* Leave errno as the scalar loop would: with the error of the last call that failed.
 *
 * Lanes make their calls in another order than iterations do. Where that could show, each call
 * runs with errno cleared, and its error is kept only if no later iteration has had one. */
#include "bridge/alias.h"
#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "depend/loops.h"
#include "plan/flow.h"
#include "vectorize/math/math.h"
#include "vectorize/pass/pass.h"

#include <stdlib.h>

/* Its tag starts with its struct, if it has one, and then names its own type. */
static bool may_be_plain_int(LLVMValueRef access) {
    const char *type = md_text(md_operand(md_operand(ir_type_tag(access), 0), 0));
    return !type || string_equals(type, "int") || string_equals(type, "omnipotent char");
}

/* Whether an offset is a constant past errno's bytes, or moves on in each of the loop's iterations.
 * An inner loop, or a branch, may come to only one element. */
static bool steps_away(const Plan *plan, LLVMValueRef access, Scev *offset) {
    if (scev_kind(offset) == SCEV_CONSTANT)
        return llabs(scev_constant(offset)) >= ERRNO_BYTES;
    while (scev_kind(offset) == SCEV_RECURRENCE && scev_loop(offset) != plan->loop)
        offset = scev_operand(offset, 0);
    return induction_of(offset, plan->loop).constant_step != 0 &&
           ir_dominates(plan->analyses, LLVMGetInstructionParent(access),
                        ir_loop_latch(plan->loop));
}

/* errno is a whole object, so it is no variable of the program's and no part of a longer array. */
static bool may_access_errno(const Plan *plan, const Request *request, LLVMValueRef access) {
    LLVMValueRef pointer = pointer_of(access), object = underlying_object(pointer);
    if (ir_calls(object, "__errno"))
        return true;
    LLVMTypeRef type = LLVMTypeOf(LLVMIsALoadInst(access) ? access : LLVMGetOperand(access, 0));
    bool is_restricted = LLVMIsAArgument(object) && ir_is_restricted(object);
    if (is_vouched(request) || is_restricted || LLVMIsAGlobalVariable(object) ||
        LLVMIsAAllocaInst(object) || !type_is_integer(type) ||
        type_bytes(plan, type) > ERRNO_BYTES || !may_be_plain_int(access))
        return false;
    Scev *address = scev_of(plan->evolution, pointer);
    Scev *offset =
        scev_subtract(plan->evolution, address, scev_pointer_base(plan->evolution, address));
    return !offset || !steps_away(plan, access, offset);
}

/* Any pointer to errno comes from its address, so a base from before the loop can be tested. */
static bool rule_out_at_run_time(Plan *plan, LLVMValueRef access) {
    Scev *address = scev_of(plan->evolution, pointer_of(access));
    LLVMValueRef base = scev_value(scev_pointer_base(plan->evolution, address));
    if (!base || is_in_loop(plan, base) || ir_calls(base, "__errno") || !errno_function(plan))
        return false;
    vec_push_once(plan->arena, &plan->maybe_errno, base);
    return true;
}

bool rule_out_errno(Plan *plan, const Request *request, LLVMValueRef access) {
    return !may_access_errno(plan, request, access) || rule_out_at_run_time(plan, access);
}

/* Lanes share one errno, so an iteration cannot tell which call has set it. */
static bool check_errno_unused(Plan *plan, const Request *request) {
    each_loop_block (block, plan->loop)
        each_ir_inst (inst, block)
            if (pointer_of(inst) && !rule_out_errno(plan, request, inst))
                return refuse(plan, REFUSED_CALL, inst,
                              "it may use errno, which its math calls set");
    return true;
}

/* LLVM makes an intrinsic of a call that it knows cannot fail where it stands. That is still a call
 * of the library in the end, so lanes that are off must not make it. */
static bool keep_from_idle_lanes(Plan *plan, const PassContext *context, Inst *inst) {
    /* LLVM sets the first of these by itself; both mean fast math, which has no errno. */
    LLVMFastMathFlags fast = LLVMFastMathNoNaNs | LLVMFastMathApproxFunc;
    if (inst->op == OP_CALL || !is_math_inst(plan, inst) || (inst->fast_math & fast) == fast)
        return false;
    if (plan->searched.count > 0)
        return refuse(plan, REFUSED_TRIP_COUNT, NULL, "it can be left early");
    if (!context->has_partial_vectors && runs_once_per_iteration(plan, inst->block))
        return false;
    inst->op = OP_CALL;
    return true;
}

const Pass pass_guarded_math = {
    .form = FORM_SCALAR, .keeps = PLAN_FLOW, .visit_inst = keep_from_idle_lanes};

/* The library has more functions than Weft has vector forms for. */
static unsigned errors_of_library_call(const Plan *plan, LLVMValueRef call) {
    if (!LLVMIsACallInst(call) || !ir_writes_memory(call))
        return 0;
    if (is_math_call(plan, call))
        return math_function(plan, call)->errors;
    bool is_known = type_is_float(LLVMTypeOf(call)) && ir_library_function(plan->analyses, call);
    return errors_by_name(call) ?: is_known ? EITHER_ERROR : 0;
}

/* Whether a call does nothing but compute and fail, so that it can be repeated, and does not mind
 * finding errno cleared. The program's own function does if all in it does. */
static bool add_errors(const Plan *plan, LLVMValueRef call, unsigned *errors, unsigned *budget) {
    LLVMValueRef callee = LLVMIsACallInst(call) ? LLVMIsAFunction(LLVMGetCalledValue(call)) : NULL;
    if (!callee || !is_defined_for_good(callee)) {
        *errors |= errors_of_library_call(plan, call);
        return callee && is_math_call(plan, call);
    }
    each_ir_block (block, callee)
        each_ir_inst (inst, block)
            if (!spend(budget) || ir_calls(inst, "__errno") ||
                (ir_writes_memory(inst) && !add_errors(plan, inst, errors, budget)))
                return false;
    return true;
}

static unsigned errors_of_call(const Plan *plan, LLVMValueRef call) {
    enum { MAX_INSTRUCTIONS = 500 };
    unsigned errors = 0;
    if (ir_writes_memory(call) && add_errors(plan, call, &errors, &(unsigned){MAX_INSTRUCTIONS}))
        return errors;
    return errors_of_library_call(plan, call);
}

static bool run(Plan *plan, const PassContext *context) {
    InstVec insts = plan_list_insts(plan), calls = {0};
    unsigned errors = 0;
    bool has_serial_run = false;
    vec_each (inst, insts) {
        unsigned own = inst->op == OP_CALL ? errors_of_call(plan, inst->origin) : 0;
        for (unsigned i = 0; inst->op == OP_SERIAL && i < inst->run->insts.count; i++)
            own |= errors_of_call(plan, inst->run->insts.items[i]);
        if (own)
            vec_push(plan->arena, &calls, inst);
        has_serial_run |= own && inst->op == OP_SERIAL;
        errors |= own;
    }
    if (calls.count == 0 || !check_errno_unused(plan, context->request))
        return false;
    if (errors != EITHER_ERROR || (calls.count == 1 && !calls.items[0]->block->region))
        return false;
    if (has_serial_run || !errno_function(plan))
        return refuse(plan, REFUSED_CALL, calls.items[0]->origin,
                      "its math calls must set errno in order");
    vec_each (call, calls)
        call->flags |= ORDERS_ERRNO;
    return true;
}

const Pass pass_errno_order = {.form = FORM_SCALAR, .keeps = PLAN_FLOW, .run = run};
