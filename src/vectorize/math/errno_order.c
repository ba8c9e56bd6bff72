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

enum { ERRNO_BYTES = 4 };

/* Its tag starts with its struct, if it has one, and then names its own type. */
static bool may_be_plain_int(LLVMValueRef access) {
    const char *type = md_text(md_operand(md_operand(ir_type_tag(access), 0), 0));
    return !type || string_equals(type, "int") || string_equals(type, "omnipotent char");
}

/* Whether an offset is a constant other than 0, or has a counter in it with a constant step. */
static bool steps_away(Scev *offset, unsigned depth) {
    enum { MAX_DEPTH = 6 };
    if (scev_kind(offset) == SCEV_CONSTANT)
        return depth == 0 && scev_constant(offset) != 0;
    if (scev_kind(offset) == SCEV_RECURRENCE && scev_kind(scev_operand(offset, 1)) == SCEV_CONSTANT)
        return true;
    for (unsigned i = 0; depth < MAX_DEPTH && i < scev_operand_count(offset); i++)
        if (steps_away(scev_operand(offset, i), depth + 1))
            return true;
    return false;
}

/* errno is a whole object, so it is no variable of the program's and no part of a longer array. */
static bool may_access_errno(const Plan *plan, const Request *request, LLVMValueRef access) {
    LLVMValueRef pointer = pointer_of(access), object = underlying_object(pointer);
    if (ir_calls(object, "__errno"))
        return true;
    LLVMTypeRef type = LLVMTypeOf(LLVMIsALoadInst(access) ? access : LLVMGetOperand(access, 0));
    bool is_restricted = LLVMIsAArgument(object) && ir_is_restricted(object);
    if (is_vouched(request) || is_restricted || LLVMIsAGlobalVariable(object) ||
        LLVMIsAAllocaInst(object) || type != int_type(plan, 8 * ERRNO_BYTES) ||
        !may_be_plain_int(access))
        return false;
    Scev *address = scev_of(plan->evolution, pointer);
    Scev *offset =
        scev_subtract(plan->evolution, address, scev_pointer_base(plan->evolution, address));
    return !offset || !steps_away(offset, 0);
}

/* Lanes share one errno, so an iteration cannot tell which call has set it. */
static bool check_errno_unused(Plan *plan, const Request *request) {
    for (unsigned i = 0; i < ir_loop_block_count(plan->loop); i++)
        each_ir_inst (inst, ir_loop_block(plan->loop, i))
            if (pointer_of(inst) && may_access_errno(plan, request, inst))
                return refuse(plan, REFUSED_CALL, inst,
                              "it may use errno, which its math calls set");
    return true;
}

/* LLVM makes an intrinsic of a call that it knows cannot fail where it stands. That is still a call
 * of the library in the end, so lanes that are off must not make it. */
static bool keep_from_idle_lanes(Plan *plan, const PassContext *context, Inst *inst) {
    if (inst->op == OP_CALL || !is_math_inst(plan, inst) || inst->fast_math & LLVMFastMathNoNaNs)
        return false;
    if (plan->searched.count > 0)
        return refuse(plan, REFUSED_TRIP_COUNT, NULL, "it can be left early");
    if (!context->has_partial_vectors && !inst->block->region && dominates(inst->block, plan->exit))
        return false;
    inst->op = OP_CALL;
    return true;
}

const Pass pass_guarded_math = {
    .form = FORM_SCALAR, .keeps = PLAN_FLOW, .visit_inst = keep_from_idle_lanes};

static bool run(Plan *plan, const PassContext *context) {
    InstVec insts = plan_list_insts(plan), calls = {0};
    unsigned errors = 0;
    vec_each (inst, insts) {
        if (inst->op != OP_CALL || !is_math_call(plan, inst->origin) ||
            !ir_writes_memory(inst->origin))
            continue;
        vec_push(plan->arena, &calls, inst);
        errors |= math_function(plan, inst->origin)->errors;
    }
    if (calls.count == 0 || !check_errno_unused(plan, context->request))
        return false;
    if (errors != EITHER_ERROR || (calls.count == 1 && !calls.items[0]->block->region))
        return false;
    if (!errno_function(plan))
        return refuse(plan, REFUSED_CALL, calls.items[0]->origin,
                      "its math calls must set errno in order");
    vec_each (call, calls)
        call->flags |= ORDERS_ERRNO;
    return true;
}

const Pass pass_errno_order = {.form = FORM_SCALAR, .keeps = PLAN_FLOW, .run = run};
