/* A call keeps a helper's arithmetic under the helper's own tests. Once it is inlined, LLVM would
 * move what never changes ahead of the loop, and so ahead of the test for traps too.
 *
 *     if (s != 0)                if (s != 0)
 *         x *= 1 / s      =>         x *= 1 / anchor(s) */
#include "vectorize/helpers/invariants.h"

#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "depend/anchors.h"
#include "depend/loops.h"
#include "formats/loop_properties.h"
#include "support/map.h"
#include "target/traps.h"

typedef struct {
    Arena *arena;
    LLVMBuilderRef builder;
    Map hoistable; /* of the loop at hand */
} Anchorer;

/* LLVM may know that nothing changes what a load reads, where Weft does not. */
static bool can_hoist(const Anchorer *a, const IrLoop *loop, LLVMValueRef inst) {
    if (LLVMIsAPHINode(inst) || LLVMIsATerminatorInst(inst))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(inst); i++)
        if (is_in(loop, LLVMGetOperand(inst, i)) &&
            !map_get(&a->hoistable, LLVMGetOperand(inst, i)))
            return false;
    return LLVMIsALoadInst(inst) || ir_can_speculate(inst);
}

static void anchor_in_loop(Anchorer *a, const IrLoop *loop) {
    a->hoistable = (Map){0};
    for (bool has_more = true; has_more;) {
        has_more = false;
        each_loop_block (block, loop) {
            each_ir_inst (inst, block) {
                if (map_get(&a->hoistable, inst) || !can_hoist(a, loop, inst))
                    continue;
                if (may_trap_on_scalars(inst)) {
                    anchor_operand(a->builder, inst, block_index);
                } else {
                    map_put(a->arena, &a->hoistable, inst, inst);
                    has_more = true;
                }
            }
        }
    }
}

static bool is_opened(const IrLoop *loop) {
    return loop_id_property(ir_loop_id(loop), LOOP_OPENED);
}

static void visit_loop(Anchorer *a, IrLoop *loop) {
    if (is_opened(loop)) {
        anchor_in_loop(a, loop);
        return;
    }
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++)
        visit_loop(a, ir_loop_child(loop, i));
}

void anchor_invariants(LLVMValueRef function, Analyses *analyses) {
    Anchorer a = {arena_new(), .builder = LLVMCreateBuilderInContext(ir_context(function))};
    for (unsigned i = 0; i < ir_function_loop_count(analyses, function); i++)
        visit_loop(&a, ir_function_loop(analyses, function, i));
    anchor_guarded_arithmetic(analyses, function, is_opened);
    LLVMDisposeBuilder(a.builder);
    arena_free(a.arena);
    analyses_invalidate(analyses, function);
}
