/* Rows can be joined if the counters serve only to make addresses, and each address steps from a
 * row's last element to the next row's first as it does within a row. */
#include "nest/join/positions.h"

#include "bridge/memory.h"

enum { MAX_ACCESSES = 64, MAX_GAPS = 8 };

/* Whether each row starts an inner phi with the value that the one before left it with. */
static bool continues(Rows *r, LLVMValueRef phi) {
    LLVMValueRef first = value_on_way_in(r->inner, phi), last = value_at_latch(r->inner, phi);
    if (!is_header_phi(r->outer, first) || !is_in(r->inner, last))
        return false;
    LLVMValueRef passed = value_at_latch(r->outer, first);
    bool is_join = passed != last && LLVMIsAPHINode(passed) && !is_in(r->inner, passed);
    for (unsigned i = 0; is_join && i < LLVMCountIncoming(passed); i++) {
        bool has_run = LLVMGetIncomingBlock(passed, i) == ir_loop_latch(r->inner);
        if (LLVMGetIncomingValue(passed, i) != (has_run ? last : first))
            return false;
    }
    if (is_join)
        map_put(r->arena, &r->unaffected, passed, passed);
    return is_join || passed == last;
}

static void add_positional(Rows *r, LLVMValueRef value) {
    if (map_get(&r->is_positional, value) || map_get(&r->unaffected, value))
        return;
    map_put(r->arena, &r->is_positional, value, value);
    vec_push(r->arena, &r->positional, value);
}

/* Whether an expression depends only on the number of iterations so far, in all rows. */
static bool ignores_rows(Rows *r, Scev *scev) {
    if (scev_is_available_before(r->evolution, scev, r->outer))
        return true;
    if (!spend(&r->budget))
        return false;
    if (scev_value(scev))
        return !map_get(&r->is_positional, scev_value(scev));
    ScevKind kind = scev_kind(scev);
    if (kind != SCEV_RECURRENCE || scev_loop(scev) != r->inner) {
        bool ignores =
            kind != SCEV_OTHER && (kind != SCEV_RECURRENCE || scev_loop(scev) != r->outer);
        for (unsigned i = 0; ignores && i < scev_operand_count(scev); i++)
            ignores = ignores_rows(r, scev_operand(scev, i));
        return ignores;
    }

    Induction column = induction_of(scev, r->inner);
    if (column.constant_step <= 0)
        return false;
    Scev *rest = scev_subtract(r->evolution, column.start,
                               scev_multiply(r->evolution, r->row_start, column.step));
    if (rest && !r->flat_counter && scev_kind(rest) == SCEV_RECURRENCE &&
        scev_loop(rest) == r->outer) {
        bool is_known = false;
        vec_each (gap, r->gaps)
            is_known |= gap == scev_operand(rest, 1);
        if (!is_known)
            vec_push(r->arena, &r->gaps, scev_operand(rest, 1));
        return r->gaps.count <= MAX_GAPS;
    }
    return rest && scev_is_available_before(r->evolution, rest, r->outer);
}

/* Whether it stays free of poison, and true to its scalar evolution, past the end of a row. */
static bool extends_past_row(const Rows *r, LLVMValueRef inst) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);
    if (r->flat_counter &&
        (opcode == LLVMSub || opcode == LLVMTrunc || opcode == LLVMSExt || opcode == LLVMZExt))
        return true;
    bool is_narrow =
        type_is_integer(LLVMTypeOf(inst)) && LLVMGetIntTypeWidth(LLVMTypeOf(inst)) < 64;
    return (r->flat_counter || !is_narrow) &&
           (opcode == LLVMAdd || opcode == LLVMMul || opcode == LLVMShl ||
            opcode == LLVMGetElementPtr || is_header_phi(r->inner, inst));
}

static bool is_inner_test(const Rows *r, LLVMValueRef inst) {
    return inst == LLVMGetCondition(latch_branch(r->inner)) &&
           !LLVMGetNextUse(LLVMGetFirstUse(inst));
}

/* Follows the counters to all that is made of them, and lists the accesses at such addresses. */
static bool trace_positions(Rows *r, ValueVec *accesses) {
    vec_each (value, r->positional) {
        each_ir_use (use, value) {
            LLVMValueRef user = LLVMGetUser(use);
            if ((map_get(&r->unaffected, user) && !is_in(r->inner, value)) ||
                is_inner_test(r, user))
                continue;
            if (!is_in(r->outer, user) || map_get(&r->unaffected, user))
                return false;
            if (!is_in(r->inner, user)) {
                if (LLVMIsATerminatorInst(user) && user != latch_branch(r->outer) &&
                    !r->flat_counter)
                    return false;
                add_positional(r, user);
            } else if (LLVMIsALoadInst(user) ||
                       (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != value)) {
                vec_push(r->arena, accesses, user);
            } else if (extends_past_row(r, user)) {
                add_positional(r, user);
            } else {
                return false;
            }
        }
    }
    return true;
}

/* The outer loop may only compute, and test whether its rows are empty. */
static bool does_nothing_between_rows(const Rows *r) {
    each_loop_block (block, r->outer) {
        if (ir_loop_contains(r->inner, block))
            continue;
        LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(block));
        if (!branch || (!r->flat_counter && branch != latch_branch(r->outer) &&
                        LLVMIsConditional(branch) && is_in(r->outer, LLVMGetCondition(branch))))
            return false;
        each_ir_inst (inst, block)
            if (ir_has_side_effects(inst) || ir_reads_memory(inst))
                return false;
    }
    return true;
}

/* LLVM can tell that two rows of an array are apart, but not once they are the same loop. */
static bool meets_other_rows(Rows *r, LLVMValueRef store, ValueVec accesses) {
    Scev *written = scev_of(r->evolution, pointer_of(store));
    vec_each (access, accesses) {
        Scev *gap = scev_subtract(r->evolution, scev_of(r->evolution, pointer_of(access)), written);
        if (gap && scev_kind(gap) != SCEV_CONSTANT)
            return true;
        r->has_recurrence |= gap && scev_constant(gap) < 0 && LLVMIsALoadInst(access);
    }
    return false;
}

static bool is_ordered_sum(const Rows *r, LLVMValueRef phi) {
    LLVMValueRef next = LLVMIsABinaryOperator(value_at_latch(r->inner, phi));
    return next && LLVMCanValueUseFastMathFlags(next) &&
           !(LLVMGetFastMathFlags(next) & LLVMFastMathAllowReassoc);
}

bool can_join(Rows *r) {
    if (!does_nothing_between_rows(r))
        return false;
    each_ir_phi (phi, ir_loop_header(r->inner)) {
        r->has_recurrence |= is_ordered_sum(r, phi);
        if (phi == r->flat_counter || continues(r, phi))
            map_put(r->arena, &r->unaffected, phi, phi);
        else if (!r->flat_counter &&
                 induction_of(scev_of(r->evolution, phi), r->inner).constant_step > 0 &&
                 extends_past_row(r, phi))
            add_positional(r, phi);
        else
            return false;
    }
    each_ir_phi (phi, ir_loop_header(r->outer))
        add_positional(r, phi);
    ValueVec accesses = {0};
    if (!trace_positions(r, &accesses) || accesses.count > MAX_ACCESSES)
        return false;
    vec_each (access, accesses) {
        r->budget = EXPRESSION_BUDGET;
        if (!ignores_rows(r, scev_of(r->evolution, pointer_of(access))) ||
            (LLVMIsAStoreInst(access) && meets_other_rows(r, access, accesses)))
            return false;
    }
    return true;
}
