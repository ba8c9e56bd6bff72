/* Turn error exits into a count of failures, which is a prefix sum across the lanes.
 *
 *     y = f(x[i]); a[i] = y;             y = f(x[i]);
 *     if (y < 0) abort();        =>      failures += y < 0;
 *     b[i] = g(y);                       if (failures == 0) { a[i] = y; b[i] = g(y); done++; }
 *
 * An iteration also counts as failed where a square root would set errno, and where a load meets a
 * store that has been made to wait. */
#include "vectorize/exits/copy.h"

#include "bridge/alias.h"
#include "bridge/memory.h"
#include "bridge/rewrite.h"
#include "depend/clobbers.h"
#include "depend/scopes.h"

#include <llvm-c/DebugInfo.h>

static LLVMBasicBlockRef copy_of_block(const Round *r, LLVMBasicBlockRef block) {
    return map_get(&r->copies, block);
}

static LLVMBasicBlockRef end_of_copy(const Round *r, const Copied *c, LLVMBasicBlockRef block) {
    return block == r->g->cut ? c->late : copy_of_block(r, block);
}

static void fail_if(Round *r, const Copied *c, LLVMValueRef condition) {
    Emitter *e = &r->e;
    LLVMValueRef so_far = ir_load_variable(e->builder, c->is_bad);
    LLVMBuildStore(e->builder, BUILD(e, Or, so_far, BUILD(e, Freeze, condition)), c->is_bad);
}

static void fail_if_overtaking(Round *r, Copied *c, LLVMValueRef original) {
    Emitter *e = &r->e;
    Analyses *analyses = e->plan->analyses;
    LLVMBasicBlockRef block = LLVMGetInstructionParent(original);
    vec_each (store, r->g->stores) {
        if (!is_early(r->g, store) || !map_get(&r->copies, store) ||
            !ir_dominates(analyses, LLVMGetInstructionParent(store), block) ||
            !may_clobber(analyses, store, original, TRUST_TYPES))
            continue;
        if (++c->overtaking_tests > MAX_OVERTAKING_TESTS)
            return;
        LLVMValueRef from = BUILD(e, PtrToInt, in_round(r, pointer_of(original)), r->wide);
        LLVMValueRef to = BUILD(e, PtrToInt, in_round(r, pointer_of(store)), r->wide);
        int64_t slack = bytes_moved(original) - 1;
        LLVMValueRef gap = BUILD(e, Add, BUILD(e, Sub, from, to), const_count(e, slack));
        fail_if(r, c, BUILD(e, ICmp, LLVMIntULT, gap, const_count(e, slack + bytes_moved(store))));
    }
}

/* Alias scopes hold for one run of their declaration. */
static LLVMValueRef clone_with_inputs(Round *r, LLVMValueRef original) {
    LLVMValueRef copy = LLVMInstructionClone(original);
    for (int i = 0; !LLVMIsAPHINode(copy) && i < LLVMGetNumOperands(copy); i++)
        LLVMSetOperand(copy, i, in_round(r, LLVMGetOperand(copy, i)));
    drop_alias_scopes(copy);
    return copy;
}

static void insert(Round *r, LLVMValueRef inst) {
    LLVMSetCurrentDebugLocation2(r->e.builder, LLVMInstructionGetDebugLoc(inst));
    LLVMInsertIntoBuilder(r->e.builder, inst);
}

static LLVMValueRef copy_root(Round *r, const Copied *c, LLVMValueRef original) {
    LLVMValueRef square = in_round(r, LLVMGetOperand(original, 0));
    LLVMValueRef zero = LLVMConstNull(LLVMTypeOf(square));
    LLVMSetCurrentDebugLocation2(r->e.builder, LLVMInstructionGetDebugLoc(original));
    fail_if(r, c, BUILD(&r->e, FCmp, LLVMRealOLT, square, zero));
    return ir_build_unary(r->e.builder, "llvm.sqrt", square);
}

static LLVMValueRef copy_inst(Round *r, Copied *c, LLVMValueRef original) {
    const Guarded *g = r->g;
    Arena *arena = g->plan->arena;
    bool is_ahead = is_early(g, original);
    if (is_ahead && is_checked_root(g, original))
        return copy_root(r, c, original);
    LLVMValueRef copy = clone_with_inputs(r, original), pointer = pointer_of(original);
    bool is_shared = pointer && !is_to_private(g, pointer);
    if (!is_ahead && ir_calls(original, "llvm.lifetime.end")) {
        vec_push(arena, &c->life_ends, copy);
        return copy;
    }
    if (is_ahead && is_shared && LLVMIsAStoreInst(original)) {
        vec_push(arena, &c->waiting, copy);
        return copy;
    }
    if (is_ahead && pointer) {
        ir_drop_promises(copy);
        ir_set_type_tag(copy, ir_type_tag(original));
        vec_push(arena, &r->early_accesses, original);
    }
    if (is_ahead && is_shared)
        fail_if_overtaking(r, c, original);
    insert(r, copy);
    return copy;
}

static void copy_branch(Round *r, Copied *c, LLVMValueRef branch, LLVMBasicBlockRef after) {
    IrLoop *loop = r->g->plan->loop;
    LLVMBasicBlockRef block = LLVMGetInstructionParent(branch);
    for (unsigned side = 0; side < LLVMGetNumSuccessors(branch); side++) {
        if (ir_loop_contains(loop, LLVMGetSuccessor(branch, side)))
            continue;
        LLVMBasicBlockRef stay = copy_of_block(r, LLVMGetSuccessor(branch, !side));
        LLVMValueRef test = in_round(r, LLVMGetCondition(branch));
        if (block == ir_loop_latch(loop)) {
            LLVMBuildCondBr(r->e.builder, test, side ? stay : after, side ? after : stay);
            return;
        }
        fail_if(r, c, side ? BUILD(&r->e, Not, test) : test);
        LLVMBuildBr(r->e.builder, stay);
        return;
    }
    insert(r, clone_with_inputs(r, branch));
}

static void copy_block(Round *r, Copied *c, LLVMBasicBlockRef block, LLVMBasicBlockRef after) {
    Emitter *e = &r->e;
    LLVMPositionBuilderAtEnd(e->builder, copy_of_block(r, block));
    each_ir_phi (phi, block)
        map_put(e->plan->arena, &r->copies, phi, BUILD(e, Phi, LLVMTypeOf(phi)));
    if (block == r->g->blocks.items[0])
        LLVMBuildStore(e->builder, const_int(int_type(e->plan, 1), false), c->is_bad);
    if (block == r->g->cut) {
        LLVMBuildBr(e->builder, c->late);
        LLVMPositionBuilderAtEnd(e->builder, c->late);
    }
    each_ir_inst (inst, block) {
        if (LLVMIsATerminatorInst(inst))
            copy_branch(r, c, inst, after);
        else if (!LLVMIsAPHINode(inst) && !is_assumption(inst) && !map_get(&r->g->fixed, inst))
            map_put(e->plan->arena, &r->copies, inst, copy_inst(r, c, inst));
    }
}

static void fill_phis(Round *r, const Copied *c, LLVMBasicBlockRef block,
                      LLVMBasicBlockRef before) {
    IrLoop *loop = r->g->plan->loop;
    each_ir_phi (phi, block) {
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
            if (ir_loop_contains(loop, from))
                ir_add_incoming(in_round(r, phi), in_round(r, LLVMGetIncomingValue(phi, i)),
                                end_of_copy(r, c, from));
            else
                ir_add_incoming(in_round(r, phi), value_at_latch(loop, phi), before);
        }
    }
}

Copied copy_without_exits(Round *r, LLVMBasicBlockRef before, LLVMBasicBlockRef after) {
    Emitter *e = &r->e;
    const Guarded *g = r->g;
    Copied c = {.is_bad = emit_stack_slot(e, int_type(e->plan, 1), 1)};
    e->successor = after;
    /* The vectorizer takes the order of blocks for that of the source. */
    each_ir_block (block, e->plan->function) {
        if (ir_loop_contains(g->plan->loop, block))
            map_put(e->plan->arena, &r->copies, block, emit_block(e, "weft.round"));
        if (block == g->cut)
            c.late = emit_block(e, "weft.passed");
    }
    r->header = copy_of_block(r, g->blocks.items[0]);
    r->cut = copy_of_block(r, g->cut);
    c.latch = end_of_copy(r, &c, ir_loop_latch(g->plan->loop));
    vec_each (block, g->blocks)
        copy_block(r, &c, block, after);
    vec_each (block, g->blocks)
        fill_phis(r, &c, block, before);
    return c;
}

/* What a header phi of the copy moves by, in elements if it is a pointer; or null. */
static LLVMValueRef step_of(const Round *r, LLVMValueRef original, LLVMValueRef original_next) {
    bool is_step = LLVMIsAInstruction(original_next) && LLVMGetNumOperands(original_next) == 2 &&
                   (LLVMGetInstructionOpcode(original_next) == LLVMAdd ||
                    LLVMIsAGetElementPtrInst(original_next));
    if (!is_step)
        return NULL;
    bool is_first = LLVMGetOperand(original_next, 0) == original;
    LLVMValueRef step = LLVMGetOperand(original_next, is_first);
    return LLVMGetOperand(original_next, !is_first) == original && in_round(r, step) == step &&
                   (is_first || !LLVMIsAGetElementPtrInst(original_next))
               ? step
               : NULL;
}

static LLVMValueRef emit_moved(Round *r, LLVMValueRef next, LLVMValueRef step, LLVMValueRef times) {
    Emitter *e = &r->e;
    if (!LLVMIsAGetElementPtrInst(next))
        return BUILD(e, Add, next,
                     BUILD(e, Mul, step, BUILD(e, IntCast2, times, LLVMTypeOf(step), false)));
    LLVMValueRef way = BUILD(e, Mul, BUILD(e, IntCast2, step, r->wide, true), times);
    return BUILD(e, GEP2, LLVMGetGEPSourceElementType(next), next, &way, 1);
}

static LLVMValueRef new_header_phi(Round *r, LLVMValueRef first, LLVMBasicBlockRef before) {
    LLVMPositionBuilderBefore(r->e.builder, LLVMGetFirstInstruction(r->header));
    LLVMValueRef phi = BUILD(&r->e, Phi, LLVMTypeOf(first));
    ir_add_incoming(phi, first, before);
    return phi;
}

static void reopen(Round *r, LLVMBasicBlockRef block) {
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(block));
    LLVMPositionBuilderAtEnd(r->e.builder, block);
}

static LLVMValueRef emit_if_clear(Round *r, const Copied *c, LLVMBasicBlockRef end,
                                  LLVMValueRef value, LLVMValueRef otherwise) {
    LLVMPositionBuilder(r->e.builder, end, LLVMGetFirstInstruction(end));
    LLVMValueRef choice = BUILD(&r->e, Phi, LLVMTypeOf(value));
    ir_add_incoming(choice, otherwise, r->cut);
    ir_add_incoming(choice, value, c->latch);
    return choice;
}

/* Counters go on regardless. All else stays as it was before the iteration that failed. */
static LLVMValueRef emit_next(Round *r, const Copied *c, LLVMBasicBlockRef end, Handed handed) {
    Emitter *e = &r->e;
    LLVMValueRef phi = in_round(r, handed.phi), next;
    if (step_of(r, handed.phi, handed.next)) {
        LLVMPositionBuilderAtEnd(e->builder, end);
        insert(r, next = clone_with_inputs(r, handed.next));
    } else if (ir_has_opcode(handed.next, LLVMFAdd) && type_is_float(LLVMTypeOf(phi)) &&
               ir_only_user(handed.phi) == handed.next) {
        /* A sum that keeps its order takes a term in every iteration, and -0 changes none. */
        unsigned term = LLVMGetOperand(handed.next, 0) == handed.phi;
        next = clone_with_inputs(r, handed.next);
        LLVMSetOperand(next, term,
                       emit_if_clear(r, c, end, LLVMGetOperand(next, term),
                                     LLVMConstReal(LLVMTypeOf(phi), -0.0)));
        LLVMPositionBuilderAtEnd(e->builder, end);
        insert(r, next);
    } else {
        next = emit_if_clear(r, c, end, in_round(r, handed.next), phi);
    }
    unsigned place = ir_incoming_index(phi, c->latch);
    LLVMSetOperand(phi, place, next);
    ir_phi_set_incoming_block(phi, place, end);
    return next;
}

LLVMValueRef close_copy(Round *r, const Copied *c, LLVMBasicBlockRef before,
                        LLVMBasicBlockRef after, LLVMValueRef trips) {
    Emitter *e = &r->e;
    LLVMTypeRef narrow = int_type(e->plan, 32);
    e->successor = after;
    LLVMBasicBlockRef end = emit_block(e, "weft.end");
    LLVMValueRef count = new_header_phi(r, const_count(e, 0), before);
    LLVMValueRef failures = new_header_phi(r, const_int(narrow, 0), before);
    LLVMValueRef done = new_header_phi(r, const_int(narrow, 0), before);

    reopen(r, r->cut);
    LLVMValueRef is_bad = BUILD(e, ZExt, ir_load_variable(e->builder, c->is_bad), narrow);
    LLVMValueRef all_failures = BUILD(e, Add, failures, is_bad);
    LLVMValueRef is_clear = BUILD(e, ICmp, LLVMIntEQ, all_failures, const_int(narrow, 0));
    LLVMValueRef all_done = BUILD(e, Add, done, BUILD(e, ZExt, is_clear, narrow));
    set_branch_chance(e, LLVMBuildCondBr(e->builder, is_clear, c->late, end), 0.999);
    reopen(r, c->latch);
    LLVMBuildBr(e->builder, end);
    LLVMPositionBuilderBefore(e->builder, LLVMGetFirstInstruction(c->late));
    vec_each (store, c->waiting)
        insert(r, store);

    ValueVec nexts = {0};
    vec_each (handed, r->handed)
        vec_push(e->plan->arena, &nexts, emit_next(r, c, end, handed));
    LLVMPositionBuilderAtEnd(e->builder, end);
    vec_each (life_end, c->life_ends)
        insert(r, life_end);
    LLVMValueRef next_count = BUILD(e, NUWAdd, count, const_count(e, 1));
    ir_add_incoming(count, next_count, end);
    ir_add_incoming(failures, all_failures, end);
    ir_add_incoming(done, all_done, end);
    LLVMBuildCondBr(e->builder, BUILD(e, ICmp, LLVMIntEQ, next_count, trips), after, r->header);

    LLVMPositionBuilderAtEnd(e->builder, after);
    all_done = BUILD(e, ZExt, all_done, r->wide);
    vec_each (handed, r->handed) {
        LLVMValueRef step = step_of(r, handed.phi, handed.next);
        LLVMBuildStore(e->builder,
                       step ? emit_moved(r, handed.next, step, all_done)
                            : nexts.items[handed_index],
                       handed.slot);
    }
    return all_done;
}
