#include "vectorize/emit/traps.h"

#include "bridge/ir.h"
#include "bridge/memory.h"
#include "depend/loops.h"
#include "plan/import.h"
#include "target/traps.h"
#include "vectorize/math/math.h"

enum { MAX_BLOCKS = 200 }; /* of a loop throughout which the answer is kept */

static bool is_quiet(const Inst *inst) {
    if (inst->op == OP_INTRINSIC)
        return is_intrinsic(inst, "llvm.fabs") || is_intrinsic(inst, "llvm.copysign");
    return inst->op == OP_BITCAST || !(op_is(inst->op, BINARY | CAST) || inst->op == OP_FCMP ||
                                       inst->op == OP_CALL || inst->op == OP_SCAN);
}

static bool may_raise(const Inst *inst) {
    if (inst->op == OP_CALL && inst->forms)
        return true;
    if (inst->op == OP_SEQUENCE)
        return inst->sequence->has_floats;
    return !is_quiet(inst) && (type_is_float(inst->type) ||
                               (inst->operands.count > 0 && type_is_float(operand(inst, 0)->type)));
}

static bool picks_between_operands(LLVMValueRef select, LLVMValueRef compare) {
    bool is_swapped =
        LLVMIsASelectInst(select) && LLVMGetOperand(select, 1) != LLVMGetOperand(compare, 0);
    return LLVMIsASelectInst(select) &&
           LLVMGetOperand(select, 1) == LLVMGetOperand(compare, is_swapped) &&
           LLVMGetOperand(select, 2) == LLVMGetOperand(compare, !is_swapped);
}

/* On x86, the scalar loop's `minss` or `maxss` traps on the very same elements. */
static bool is_extreme_of_all(const Plan *plan, const Inst *inst) {
    if (!plan->machine.is_x86 || inst->op != OP_FCMP || !inst->is_original || inst->block->region ||
        (inst->detail != LLVMRealOLT && inst->detail != LLVMRealOGT) || plan->searched.count > 0 ||
        !LLVMIsAFCmpInst(inst->origin) ||
        LLVMGetTypeKind(operand(inst, 0)->type) == LLVMHalfTypeKind ||
        !ir_dominates(plan->analyses, LLVMGetInstructionParent(inst->origin),
                      ir_loop_latch(plan->loop)))
        return false;
    each_ir_use (use, inst->origin)
        if (picks_between_operands(LLVMGetUser(use), inst->origin))
            return true;
    return false;
}

/* The value that a loop keeps of its last match is worked out apart from the plan, and may be for
 * an iteration that did not match. */
static bool may_raise_again(const Plan *plan, LLVMValueRef source) {
    if (!source || !is_in_loop(plan, source) || LLVMIsAPHINode(source))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(source); i++)
        if (may_raise_again(plan, LLVMGetOperand(source, i)))
            return true;
    return may_trap_on_scalars(source);
}

bool may_trap_anew(const Plan *plan) {
    vec_each (carried, plan->carried)
        if (may_raise_again(plan, carried.source))
            return true;
    bool has_idle_lanes = false, has_extreme = false;
    vec_each (block, plan->blocks) {
        each_inst (inst, block) {
            has_idle_lanes |= inst->op == OP_ACTIVE;
            if (is_extreme_of_all(plan, inst))
                has_extreme = true;
            else if (inst->op == OP_LAST_LANE ? may_raise_again(plan, inst->origin)
                                              : may_raise(inst))
                return true;
        }
    }
    return has_extreme && has_idle_lanes;
}

static bool may_change_traps(const Plan *plan, LLVMValueRef inst) {
    static const char *const setters[] = {"ldmxcsr", "rstor", "set.fp", "write_register"};
    if (!LLVMIsACallInst(inst) && !LLVMIsAInvokeInst(inst) && !LLVMIsACallBrInst(inst))
        return false;
    const char *intrinsic = ir_intrinsic_name(inst);
    for (unsigned i = 0; i < COUNT_OF(setters); i++)
        if (strstr(intrinsic, setters[i]))
            return true;
    return !*intrinsic && ir_writes_memory(inst) && !is_math_call(plan, inst);
}

static bool keeps_traps(const Plan *plan, const IrLoop *loop) {
    if (ir_loop_block_count(loop) > MAX_BLOCKS)
        return false;
    each_loop_block (block, loop)
        each_ir_inst (inst, block)
            if (may_change_traps(plan, inst))
                return false;
    return true;
}

void prepare_trap_test(Emitter *e) {
    const Plan *plan = e->plan;
    LLVMBasicBlockRef start = e->preheader;
    for (IrLoop *loop = ir_loop_parent(plan->loop); loop && keeps_traps(plan, loop);
         loop = ir_loop_parent(loop))
        start = only_way_into(plan->analyses, ir_loop_header(loop)) ?: start;
    e->traps_off = emit_variable(e, const_int(int_type(plan, 1), false), start);
}

void emit_trap_test(Emitter *e, LLVMBasicBlockRef trapping) {
    if (!e->traps_off)
        return;
    LLVMBuilderRef builder = e->builder;
    LLVMBasicBlockRef ask = emit_block(e, "weft.traps"), quiet = emit_block(e, "weft.quiet");
    LLVMBuildCondBr(builder, BUILD(e, Load2, int_type(e->plan, 1), e->traps_off), quiet, ask);
    LLVMPositionBuilderAtEnd(builder, ask);
    LLVMValueRef are_off = build_are_traps_off(builder, e->plan->function,
                                               emit_stack_slot(e, int_type(e->plan, 32), 1));
    LLVMBuildStore(builder, are_off, e->traps_off);
    set_branch_chance(e, LLVMBuildCondBr(builder, are_off, quiet, trapping), 0.99);
    LLVMPositionBuilderAtEnd(builder, quiet);
}
