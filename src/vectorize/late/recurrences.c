/* Shorten the integer minima and maxima that a reordered nest has left in a scalar recurrence.
 *
 *     d = max(max(d + gap, open), floor)     =>     d = max(d + gap, max(open, floor))
 *
 * Little else runs in such a loop, so its speed is that of the chain through `d`. For the same
 * reason x86's back end would turn each into a branch, on data that no predictor can follow. */
#include "vectorize/late/late.h"

#include "bridge/metadata.h"
#include "bridge/rewrite.h"
#include "depend/loops.h"
#include "formats/loop_properties.h"
#include "support/map.h"
#include "target/function_options.h"

typedef struct {
    Arena *arena;
    LLVMBuilderRef builder;
    Map chain; /* what is computed from the header's phis, other than by way of an address */
} Recurrence;

/* The predicate under which it picks its first operand; 0 for any other instruction. */
static LLVMIntPredicate order_of(LLVMValueRef inst) {
    if (!LLVMIsACallInst(inst) || !type_is_integer(LLVMTypeOf(inst)))
        return 0;
    return ir_calls(inst, "llvm.smax.")   ? LLVMIntSGT
           : ir_calls(inst, "llvm.smin.") ? LLVMIntSLT
           : ir_calls(inst, "llvm.umax.") ? LLVMIntUGT
           : ir_calls(inst, "llvm.umin.") ? LLVMIntULT
                                          : 0;
}

static bool is_on_chain(const Recurrence *r, LLVMValueRef inst, unsigned operand) {
    return map_get(&r->chain, LLVMGetOperand(inst, operand));
}

static bool follows_chain(const Recurrence *r, LLVMValueRef inst) {
    for (int i = 0; i < LLVMGetNumOperands(inst); i++)
        if (is_on_chain(r, inst, i))
            return !LLVMIsALoadInst(inst);
    return false;
}

static void take_chain_last(Recurrence *r, LLVMValueRef outer) {
    unsigned side = is_on_chain(r, outer, 1);
    LLVMValueRef inner = LLVMGetOperand(outer, side);
    if (is_on_chain(r, outer, !side) || order_of(inner) != order_of(outer) ||
        ir_only_user(inner) != outer || is_on_chain(r, inner, 0) == is_on_chain(r, inner, 1))
        return;
    unsigned inner_side = is_on_chain(r, inner, 1);
    LLVMValueRef others = LLVMInstructionClone(inner);
    LLVMSetOperand(others, inner_side, LLVMGetOperand(outer, !side));
    ir_drop_promises(others);
    LLVMPositionBuilderBefore(r->builder, outer);
    LLVMInsertIntoBuilder(r->builder, others);
    LLVMSetOperand(outer, side, LLVMGetOperand(inner, inner_side));
    LLVMSetOperand(outer, !side, others);
}

/* Only a select can carry the mark. */
static void keep_from_branching(Recurrence *r, LLVMValueRef pick) {
    LLVMContextRef context = ir_context(pick);
    LLVMValueRef a = LLVMGetOperand(pick, 0), b = LLVMGetOperand(pick, 1);
    LLVMPositionBuilderBefore(r->builder, pick);
    LLVMValueRef select = BUILD(r, Select, BUILD(r, ICmp, order_of(pick), a, b), a, b);
    if (LLVMIsASelectInst(select))
        md_attach(select, md_kind(context, "unpredictable"),
                  LLVMMDNodeInContext2(context, NULL, 0));
    LLVMReplaceAllUsesWith(pick, select);
    LLVMInstructionEraseFromParent(pick);
}

static bool shorten(Recurrence *r, IrLoop *loop) {
    bool has_pick = false;
    each_ir_inst (inst, ir_loop_header(loop)) {
        if (!LLVMIsAPHINode(inst) && !follows_chain(r, inst))
            continue;
        map_put(r->arena, &r->chain, inst, inst);
        if (order_of(inst))
            take_chain_last(r, inst);
        has_pick |= order_of(inst) != 0;
    }
    ValueVec picks = {0};
    each_ir_inst (inst, ir_loop_header(loop))
        if (has_pick && order_of(inst))
            vec_push(r->arena, &picks, inst);
    vec_each_reversed (pick, picks)
        if (LLVMGetFirstUse(pick))
            keep_from_branching(r, pick);
        else
            LLVMInstructionEraseFromParent(pick);
    return has_pick;
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    if (!ir_string_attribute(function, VECTORIZED_ATTRIBUTE) || skips_pass(function, "recurrences"))
        return false;
    Recurrence r = {arena_new(), .builder = LLVMCreateBuilderInContext(ir_context(function))};
    IrLoopVec loops = innermost_loops(r.arena, analyses, function);
    bool has_changed = false;
    vec_each (loop, loops) {
        r.chain = (Map){0};
        if (ir_loop_block_count(loop) == 1 && loop_id_property(ir_loop_id(loop), LOOP_REORDERED))
            has_changed |= shorten(&r, loop);
    }
    LLVMDisposeBuilder(r.builder);
    arena_free(r.arena);
    return has_changed;
}

const IrPass pass_recurrences = {.name = "weft-recurrences", .run_on_function = run};
