#include "vectorize/steady/rare_calls.h"

#include "bridge/memory.h"
#include "vectorize/math/math.h"

enum { MAX_TESTS = 4 };

static bool has_effects(LLVMValueRef inst) {
    return LLVMIsAInvokeInst(inst) || (LLVMIsACallInst(inst) && !LLVMIsAIntrinsicInst(inst) &&
                                       ir_has_side_effects(inst) && !calls_math_name(inst));
}

static bool is_position_or_limit(const IrLoop *loop, LLVMValueRef value) {
    bool is_next = (ir_has_opcode(value, LLVMAdd) || LLVMIsAGetElementPtrInst(value)) &&
                   LLVMGetNumOperands(value) == 2 && LLVMIsAConstant(LLVMGetOperand(value, 1));
    value = is_next ? LLVMGetOperand(value, 0) : value;
    return !is_in(loop, value) || is_header_phi(loop, value) ||
           (LLVMIsALoadInst(value) && !is_in(loop, pointer_of(value)));
}

/* The test that keeps most iterations from a block; all zero if there is none. */
static PositionTest test_ahead_of(Analyses *analyses, IrLoop *loop, LLVMBasicBlockRef block) {
    LLVMBasicBlockRef arm = NULL;
    while (!ir_dominates(analyses, block, ir_loop_latch(loop)))
        block = ir_immediate_dominator(analyses, arm = block);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    if (!arm || only_way_into(analyses, arm) != block ||
        ir_loop_of_block(analyses, block) != loop || !LLVMIsABranchInst(branch) ||
        !LLVMIsConditional(branch) || exit_from(loop, block))
        return (PositionTest){0};
    LLVMValueRef compare = LLVMIsAICmpInst(LLVMGetCondition(branch));
    if (!compare || !is_position_or_limit(loop, LLVMGetOperand(compare, 0)) ||
        !is_position_or_limit(loop, LLVMGetOperand(compare, 1)) || !is_in(loop, compare))
        return (PositionTest){0};
    return (PositionTest){branch, compare, LLVMGetSuccessor(branch, 0) == arm};
}

PositionTestVec find_position_tests(Arena *arena, Analyses *analyses, IrLoop *loop) {
    PositionTestVec tests = {0};
    ValueVec branches = {0};
    each_loop_block (block, loop) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        if (!LLVMIsABranchInst(end) && !LLVMIsASwitchInst(end) && !LLVMIsAInvokeInst(end))
            return (PositionTestVec){0};
        bool calls = false;
        each_ir_inst (inst, block)
            calls |= has_effects(inst);
        PositionTest test = calls ? test_ahead_of(analyses, loop, block) : (PositionTest){0};
        if (calls && !test.branch)
            return (PositionTestVec){0};
        if (calls && !vec_has(branches, test.branch)) {
            vec_push(arena, &branches, test.branch);
            vec_push(arena, &tests, test);
        }
        vec_each (known, tests)
            if (known.branch == test.branch && known.usual != test.usual)
                return (PositionTestVec){0};
    }
    return tests.count <= MAX_TESTS ? tests : (PositionTestVec){0};
}
