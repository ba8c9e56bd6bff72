#include "vectorize/choose/triage.h"

#include "bridge/ir.h"
#include "bridge/memory.h"
#include "depend/heat.h"
#include "formats/loop_properties.h"
#include "plan/import.h"
#include "target/function_options.h"
#include "vectorize/math/math.h"
#include "vectorize/pass/pass.h"

/* Each level of a nest is planned apart, so only the innermost few are. */
enum { MAX_LEVELS = 4 };

/* A pragma anywhere in the nest has settled which loop the user wants vectorized, or not. */
static bool is_open_nest(IrLoop *loop, unsigned levels) {
    Request request = read_request(loop);
    if (levels == 0 || request.is_forbidden || is_directed(&request) ||
        loop_id_property(ir_loop_id(loop), LOOP_REST))
        return false;
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++)
        if (!is_open_nest(ir_loop_child(loop, i), levels - 1))
            return false;
    return true;
}

bool may_take_unasked(Analyses *analyses, IrLoop *loop) {
    static const char *const wants_small_code[] = {"optsize", "minsize", "cold"};
    LLVMValueRef function = ir_loop_function(loop);
    for (unsigned i = 0; i < COUNT_OF(wants_small_code); i++)
        if (ir_has_attribute(function, wants_small_code[i]))
            return false;
    return options_of(function).vectorize_unasked && is_open_nest(loop, MAX_LEVELS) &&
           !is_cold_loop(analyses, loop);
}

/* LLVM knows a reduction for sure when it is a straight chain of one operation. */
static bool is_straight_chain(Carried carried) {
    LLVMValueRef step = carried.phi;
    while (step != carried.result) {
        LLVMUseRef use = LLVMGetFirstUse(step);
        if (!use || LLVMGetNextUse(use))
            return false;
        step = LLVMGetUser(use);
        if (LLVMGetInstructionOpcode(step) != LLVMGetInstructionOpcode(carried.result) ||
            LLVMIsASelectInst(step) || ir_calls(step, "llvm.fma."))
            return false;
    }
    return true;
}

static bool is_plain_carried(Carried carried) {
    bool is_float_extreme = carried.combiner >= COMBINE_FMIN;
    return (!carried.phi && carried.kind != CARRIED_TALLY && !carried.is_narrowed) ||
           carried.kind == CARRIED_INDUCTION ||
           (carried.kind == CARRIED_REDUCTION && carried.combiner != COMBINE_SATURATING &&
            !is_float_extreme && !carried.is_irregular && is_straight_chain(carried));
}

static bool has_call(const Verdict *verdict) {
    each_ir_inst (inst, ir_loop_header(verdict->loop))
        if (is_math_call(verdict->plan, inst) ||
            (LLVMIsACallInst(inst) && !is_computation(verdict->plan, inst) &&
             !ir_calls(inst, "llvm.assume")))
            return true;
    return false;
}

static bool is_plain_inst(const Inst *inst) {
    if (inst->op == OP_STORE && inst->access.kind == ACCESS_UNIFORM)
        return false;
    return inst->op != OP_CALL && inst->op != OP_SERIAL && !(inst->flags & NONTEMPORAL);
}

static bool is_strided(const Plan *plan, LLVMValueRef access) {
    bool is_store = LLVMIsAStoreInst(access);
    Induction address = induction_of(scev_of(plan->evolution, pointer_of(access)), plan->loop);
    int64_t bytes = type_bytes(plan, LLVMTypeOf(is_store ? LLVMGetOperand(access, 0) : access));
    return address.constant_step > bytes || address.constant_step < -bytes;
}

/* Trusting the directive, LLVM moves the fields of a struct together past any store, even one that
 * the same iteration reads. */
static bool has_fields_after_store(const Plan *plan) {
    ValueVec stores = {0};
    each_ir_inst (inst, ir_loop_header(plan->loop)) {
        bool is_store = LLVMIsAStoreInst(inst);
        if (!is_store && !LLVMIsALoadInst(inst))
            continue;
        LLVMValueRef pointer = LLVMGetOperand(inst, is_store);
        vec_each (store, stores) {
            LLVMValueRef written = LLVMGetOperand(store, 1);
            if (underlying_object(written) != underlying_object(pointer) &&
                (is_strided(plan, inst) || is_strided(plan, store)) &&
                pointers_may_overlap(plan->analyses, plan->function, written, store, pointer, inst))
                return true;
        }
        if (is_store)
            vec_push(plan->arena, &stores, inst);
    }
    return false;
}

static bool is_enabled_for_llvm(const Verdict *verdict) {
    return loop_id_number(ir_loop_id(verdict->loop), LOOP_VECTORIZE_ENABLE, 0);
}

/* LLVM trusts a loop only if every access still has the group that the front end gave it. */
static bool is_vouched_to_llvm(const Verdict *verdict) {
    return verdict->request.safe_lanes == SAFELEN_UNBOUNDED &&
           ir_loop_is_annotated_parallel(verdict->loop) &&
           verdict->dependences->max_lanes == MAX_LANES &&
           verdict->dependences->overlap_checks == 0 && !verdict->plan->is_watchful;
}

bool is_safe_with_llvm(const Verdict *verdict) {
    const Plan *plan = verdict->plan;
    const Request *request = &verdict->request;
    if (ir_loop_child_count(verdict->loop) > 0 || request->options.vector_lanes > 1 ||
        request->is_variant)
        return false;
    /* Clang's own pragma, with nothing vouched for, keeps the meaning that it always had. */
    if (!is_vouched(request))
        return is_enabled_for_llvm(verdict) && !request->ignores_unproven;

    if (ir_loop_block_count(verdict->loop) > 1 || plan->private_allocas.count > 0 ||
        has_call(verdict) || !is_enabled_for_llvm(verdict) || !is_vouched_to_llvm(verdict) ||
        has_fields_after_store(plan))
        return false;
    vec_each (carried, plan->carried)
        if (!is_plain_carried(carried))
            return false;
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            if (!is_plain_inst(inst))
                return false;
    return true;
}

bool should_withdraw_directive(const Verdict *verdict) {
    return ir_loop_child_count(verdict->loop) > 0 || is_vouched(&verdict->request) ||
           !is_enabled_for_llvm(verdict);
}
