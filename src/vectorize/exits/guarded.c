#include "vectorize/exits/guarded.h"

#include "bridge/memory.h"
#include "depend/anchors.h"
#include "depend/clobbers.h"
#include "plan/import.h"
#include "support/text.h"
#include "target/tested_targets.h"
#include "vectorize/math/math.h"

enum { MAX_BLOCKS = 128, MAX_STORES = 256 };
enum { LEAST_ARITHMETIC = 12 }; /* in a loop with none inside; ordered/ does better with less */

/* The first block that every iteration runs once, with all tests behind it. */
static LLVMBasicBlockRef find_cut(const Plan *plan) {
    LLVMBasicBlockRef latch = ir_loop_latch(plan->loop), cut = NULL;
    IrBlockVec tests = {0};
    each_loop_block (block, plan->loop) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        LLVMBasicBlockRef exit = exit_from(plan->loop, block);
        if (!LLVMIsABranchInst(last) && (exit || !LLVMIsASwitchInst(last)))
            return NULL;
        if (!exit || block == latch)
            continue;
        if (!is_error_path(plan->arena, plan->loop, exit))
            return NULL;
        vec_push(plan->arena, &tests, block);
    }
    if (tests.count == 0)
        return NULL;
    for (LLVMBasicBlockRef block = latch;; block = ir_immediate_dominator(plan->analyses, block)) {
        vec_each (test, tests)
            if (ir_dominates(plan->analyses, block, test))
                return cut;
        if (ir_loop_of_block(plan->analyses, block) == plan->loop)
            cut = block;
    }
}

static void list_after_dominators(Guarded *g, Map *listed, LLVMBasicBlockRef block) {
    if (map_get(listed, block))
        return;
    if (block != ir_loop_header(g->plan->loop))
        list_after_dominators(g, listed, ir_immediate_dominator(g->plan->analyses, block));
    map_put(g->plan->arena, listed, block, block);
    vec_push(g->plan->arena, &g->blocks, block);
}

static bool may_reach(const Guarded *g, LLVMValueRef pointer, bool is_private) {
    ValueVec objects = objects_behind(g->plan->arena, pointer);
    vec_each (object, objects)
        if ((map_get(&g->privates, object) != NULL) == is_private)
            return true;
    return false;
}

bool is_to_private(const Guarded *g, LLVMValueRef pointer) {
    return g->privates.count > 0 && may_reach(g, pointer, true);
}

static bool is_ambiguous(const Guarded *g, LLVMValueRef inst) {
    LLVMValueRef pointer = LLVMIsAMemIntrinsic(inst) ? LLVMGetOperand(inst, 0) : pointer_of(inst);
    return pointer && is_to_private(g, pointer) && may_reach(g, pointer, false);
}

bool is_overwritten(const Guarded *g, LLVMValueRef load) {
    const Plan *plan = g->plan;
    vec_each (store, g->stores)
        if (LLVMIsAStoreInst(store)
                ? may_clobber(plan->analyses, store, load, TRUST_TYPES)
                : pointers_may_overlap(plan->analyses, plan->function, LLVMGetOperand(store, 0),
                                       NULL, pointer_of(load), NULL))
            return true;
    return false;
}

bool is_checked_root(const Guarded *g, LLVMValueRef inst) {
    return is_math_call(g->plan, inst) && ir_writes_memory(inst) &&
           string_equals(math_function(g->plan, inst)->name, "sqrt");
}

static bool is_lifetime_or_assumption(LLVMValueRef inst) {
    return ir_calls(inst, "llvm.lifetime.") || is_assumption(inst);
}

/* It also runs in iterations that the source never starts, and past a test that has failed. */
static bool may_run_early(const Guarded *g, LLVMValueRef inst) {
    const Plan *plan = g->plan;
    LLVMBasicBlockRef block = LLVMGetInstructionParent(inst);
    if (LLVMIsAStoreInst(inst))
        return is_to_private(g, pointer_of(inst)) ||
               (ir_loop_of_block(plan->analyses, block) == plan->loop &&
                ir_dominates(plan->analyses, block, g->cut));
    if (LLVMIsAMemSetInst(inst))
        return LLVMIsAAllocaInst(LLVMGetOperand(inst, 0)) &&
               is_to_private(g, LLVMGetOperand(inst, 0)) && LLVMIsConstant(LLVMGetOperand(inst, 2));
    return LLVMIsALoadInst(inst) || LLVMIsAPHINode(inst) || LLVMIsATerminatorInst(inst) ||
           is_anchor(inst) || is_lifetime_or_assumption(inst) || is_checked_root(g, inst) ||
           ir_can_speculate(inst) || (is_math_call(plan, inst) && !ir_writes_memory(inst));
}

static bool read_effects(Guarded *g, unsigned *arithmetic) {
    const Plan *plan = g->plan;
    vec_each (block, g->blocks)
        each_ir_inst (inst, block)
            if (ir_calls(inst, "llvm.lifetime.start"))
                map_put(plan->arena, &g->privates, LLVMGetOperand(inst, 0), inst);
    vec_each (block, g->blocks) {
        each_ir_inst (inst, block) {
            bool is_math = is_math_call(plan, inst);
            if (LLVMIsAStoreInst(inst) || LLVMIsAMemIntrinsic(inst)) {
                LLVMValueRef written = pointer_of(inst) ?: LLVMGetOperand(inst, 0);
                if (!is_to_private(g, written))
                    vec_push(plan->arena, &g->stores, inst);
            }
            bool is_known = is_simple_access(inst) || LLVMIsAMemIntrinsic(inst) || is_math ||
                            is_lifetime_or_assumption(inst) || !ir_may_access_memory(inst);
            if (!is_known || LLVMIsAAllocaInst(inst) || is_ambiguous(g, inst) ||
                (LLVMIsACallInst(inst) && ir_call_is_pinned(inst)) ||
                (is_early(g, inst) && !may_run_early(g, inst)))
                return false;
            g->sets_errno |= is_math && ir_writes_memory(inst);
            *arithmetic += LLVMIsABinaryOperator(inst) ||
                           (LLVMIsACallInst(inst) && type_is_float(LLVMTypeOf(inst)));
        }
    }
    return g->stores.count <= MAX_STORES;
}

static bool may_be_errno(const Guarded *g, LLVMValueRef load) {
    int64_t offset = 0;
    LLVMValueRef base =
        ir_strip_offset(pointer_of(load), LLVMGetGlobalParent(g->plan->function), &offset);
    return g->sets_errno && offset < ERRNO_BYTES && bytes_moved(load) <= ERRNO_BYTES &&
           !LLVMIsAAllocaInst(base) && !LLVMIsAGlobalVariable(base);
}

/* LLVM hoists no load from behind a test. */
static bool is_fixed(const Guarded *g, LLVMValueRef inst) {
    for (int i = 0; i < LLVMGetNumOperands(inst); i++) {
        LLVMValueRef input = LLVMGetOperand(inst, i);
        if (is_in(g->plan->loop, input) && !map_get(&g->fixed, input))
            return false;
    }
    if (LLVMIsALoadInst(inst))
        return !is_to_private(g, pointer_of(inst)) && !is_overwritten(g, inst) &&
               !may_be_errno(g, inst);
    return !LLVMIsAPHINode(inst) && !LLVMIsATerminatorInst(inst) && !ir_may_access_memory(inst) &&
           !ir_has_side_effects(inst);
}

/* False if an early load gives a pointer that changes: nothing would be known of where it leads. */
static bool find_fixed_values(Guarded *g) {
    const Plan *plan = g->plan;
    vec_each (block, g->blocks) {
        bool always_runs = ir_dominates(plan->analyses, block, ir_loop_latch(plan->loop));
        each_ir_inst (inst, block) {
            if (always_runs && is_fixed(g, inst))
                map_put(plan->arena, &g->fixed, inst, inst);
            else if (LLVMIsALoadInst(inst) && is_early(g, inst) &&
                     type_is_pointer(LLVMTypeOf(inst)))
                return false;
        }
    }
    return true;
}

Guarded *read_guarded_loop(Arena *arena, Analyses *analyses, IrLoop *loop, bool is_forced) {
    LLVMBasicBlockRef latch = ir_loop_latch(loop);
    if (!latch || ir_loop_block_count(loop) > MAX_BLOCKS || ends_only_at_latch(loop) ||
        !exit_from(loop, latch) || !only_way_into(analyses, ir_loop_header(loop)))
        return NULL;
    Guarded *g = NEW(arena, Guarded);
    Plan *plan = g->plan =
        plan_new(arena, analyses, evolution_of(analyses, ir_loop_function(loop)), loop);
    g->cut = find_cut(plan);
    if (!g->cut || objection_to_target(plan->function, plan->machine.costs) ||
        checks_every_byte(plan->function) || has_strict_floats(plan))
        return NULL;
    Map listed = {0};
    each_loop_block (block, loop) {
        list_after_dominators(g, &listed, block);
        if (!ir_dominates(analyses, g->cut, block))
            map_put(arena, &g->early, block, block);
    }
    unsigned arithmetic = 0;
    return read_effects(g, &arithmetic) &&
                   (is_forced || arithmetic >= LEAST_ARITHMETIC || ir_loop_child_count(loop) > 0) &&
                   find_fixed_values(g)
               ? g
               : NULL;
}
