/* Emit the loops of a search.
 *
 *     a copy of the scalar loop, for the first steps, which is where most searches end
 *     the vector loop, on aligned blocks
 *     the scalar loop, which repeats the iteration that leaves and computes what is needed after it
 *
 * Lanes past the one that leaves read memory that the program never would. Each block is naturally
 * aligned and holds an element that it does read, so neither the hardware nor Valgrind objects. */
#include "vectorize/emit/search.h"

#include "bridge/ir.h"
#include "bridge/metadata.h"
#include "report/locations.h"
#include "report/metadata.h"
#include "report/report.h"
#include "vectorize/emit/counter.h"
#include "vectorize/emit/plan.h"
#include "vectorize/emit/traps.h"

#include <stdlib.h>

static bool is_early_exit(const Plan *plan, LLVMValueRef terminator) {
    vec_each (known, plan->early_exits)
        if (known == terminator)
            return true;
    return false;
}

static LLVMValueRef copy_of(const Map *copies, LLVMValueRef value) {
    return map_get(copies, value) ?: value;
}

static LLVMValueRef emit_step_copy(Emitter *e, Map *copies, LLVMValueRef original) {
    LLVMValueRef copy = LLVMInstructionClone(original);
    for (int i = 0; i < LLVMGetNumOperands(copy); i++)
        LLVMSetOperand(copy, i, copy_of(copies, LLVMGetOperand(copy, i)));
    LLVMInsertIntoBuilder(e->builder, copy);
    map_put(e->plan->arena, copies, original, copy);
    return copy;
}

static void emit_early_exit(Emitter *e, Map *copies, LLVMValueRef terminator) {
    LLVMBasicBlockRef from = LLVMGetInsertBlock(e->builder), stay = emit_block(e, "weft.step");
    LLVMValueRef copy = emit_step_copy(e, copies, terminator);
    md_attach(copy, loop_id_kind(), NULL);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(copy); i++) {
        LLVMBasicBlockRef target = LLVMGetSuccessor(copy, i);
        if (ir_loop_contains(e->plan->loop, target)) {
            LLVMSetSuccessor(copy, i, stay);
            continue;
        }
        for (LLVMValueRef phi = LLVMGetFirstInstruction(target); LLVMIsAPHINode(phi);
             phi = LLVMGetNextInstruction(phi)) {
            LLVMValueRef value =
                copy_of(copies, ir_incoming_value(phi, LLVMGetInstructionParent(terminator)));
            LLVMAddIncoming(phi, &value, &from, 1);
        }
    }
    LLVMPositionBuilderAtEnd(e->builder, stay);
}

/* One iteration that is known not to be the last. Its blocks form a chain. */
static void emit_step(Emitter *e, LLVMValueRef iteration) {
    const Plan *plan = e->plan;
    Map copies = {0};
    vec_each (carried, plan->carried)
        map_put(plan->arena, &copies, carried.phi,
                emit_induction(e, ir_incoming_value(carried.phi, e->preheader),
                               scalar_of(e, carried.step), iteration));
    vec_each (block, plan->search_blocks) {
        each_ir_inst (inst, block) {
            if (is_early_exit(plan, inst))
                emit_early_exit(e, &copies, inst);
            else if (LLVMIsAPHINode(inst) && block_index > 0)
                map_put(plan->arena, &copies, inst,
                        copy_of(&copies, LLVMGetIncomingValue(inst, 0)));
            else if (!LLVMIsAPHINode(inst) && !LLVMIsATerminatorInst(inst))
                emit_step_copy(e, &copies, inst);
        }
    }
    LLVMSetCurrentDebugLocation2(e->builder, ir_loop_location(plan->loop));
}

static void emit_first_steps(Emitter *e, LLVMValueRef steps) {
    LLVMTypeRef type = LLVMTypeOf(steps);
    Counter loop = open_counter(e, const_int(type, 0), "weft.first.steps");
    emit_step(e, loop.index);
    LLVMValueRef next = BUILD(e, NUWAdd, loop.index, const_int(type, 1));
    close_counter(e, &loop, next, BUILD(e, ICmp, LLVMIntNE, next, steps), NULL);
    Report *report = report_of(header_holder(loop.header));
    if (report)
        report_set_location(report, ir_loop_location(e->plan->loop));
    report_origin(report, FROM_FIRST_STEPS);
}

/* How many bytes of its block come before an iteration's element, in the order of the search. */
static LLVMValueRef emit_depth_in_block(Emitter *e, SearchedArray array, LLVMValueRef iteration) {
    LLVMTypeRef type = LLVMTypeOf(iteration);
    LLVMValueRef address = emit_induction(e, BUILD(e, PtrToInt, scalar_of(e, array.start), type),
                                          const_int(type, array.stride), iteration);
    if (array.stride < 0)
        address = BUILD(e, Sub, const_int(type, array.stride), address);
    return BUILD(e, And, address, const_int(type, llabs(array.stride) * e->layout.width - 1));
}

/* Steps back to the start of a block. Arrays whose blocks do not line up are left to scalar code.
 */
static LLVMValueRef emit_aligned_start(Emitter *e, LLVMValueRef done, LLVMBasicBlockRef otherwise) {
    SearchedArray first = e->plan->searched.items[0];
    LLVMValueRef back = BUILD(e, UDiv, emit_depth_in_block(e, first, done),
                              const_int(LLVMTypeOf(done), llabs(first.stride)));
    LLVMValueRef start = BUILD(e, Sub, done, back);
    LLVMValueRef depths = LLVMConstNull(LLVMTypeOf(done));
    vec_each (array, e->plan->searched)
        depths = BUILD(e, Or, emit_depth_in_block(e, array, start), depths);
    emit_go_on_if(e, BUILD(e, IsNull, depths), otherwise);
    return start;
}

static void emit_stop(Emitter *e, LLVMValueRef bits, LLVMValueRef progress,
                      LLVMBasicBlockRef after) {
    LLVMValueRef lane = BUILD(e, IntCast2, emit_first_set(e, bits), LLVMTypeOf(e->first), false);
    LLVMBuildStore(e->builder, BUILD(e, Add, e->first, lane), progress);
    LLVMBuildBr(e->builder, after);
}

/* No branch depends on a lane past the last iteration, which may hold anything. */
static LLVMBasicBlockRef emit_blocks(Emitter *e, LLVMValueRef start, LLVMValueRef trips,
                                     LLVMValueRef progress) {
    LLVMTypeRef type = LLVMTypeOf(trips);
    LLVMValueRef lanes = const_int(type, e->layout.width);
    LLVMValueRef last_start = BUILD(e, Sub, trips, lanes);
    LLVMBasicBlockRef after = e->successor, last = e->successor = emit_block(e, "weft.last");
    Counter loop = open_counter(e, start, "weft.search");
    e->first = loop.index;
    e->reads_past_objects = true;
    emit_plan(e, &(EmittedLoopVec){0});
    e->reads_past_objects = false;
    emit_go_on_if(e, BUILD(e, ICmp, LLVMIntULT, e->first, last_start), last);
    LLVMValueRef next = BUILD(e, NUWAdd, e->first, lanes);
    close_counter(e, &loop, next, BUILD(e, Not, emit_any(e, e->leaves)), ir_loop_id(e->plan->loop));
    emit_stop(e, emit_mask_bits(e, e->leaves), progress, after);

    LLVMPositionBuilderAtEnd(e->builder, last);
    LLVMValueRef bits = emit_mask_bits(e, e->leaves), one = const_int(LLVMTypeOf(bits), 1);
    LLVMValueRef left = BUILD(e, IntCast2, BUILD(e, Sub, trips, e->first), LLVMTypeOf(bits), false);
    LLVMValueRef end = BUILD(e, Shl, one, BUILD(e, Sub, left, one));
    emit_stop(e, BUILD(e, Or, bits, end), progress, after);
    e->successor = after;
    return loop.header;
}

LLVMBasicBlockRef emit_search(Emitter *e, LLVMValueRef trips, LLVMValueRef progress) {
    LLVMBasicBlockRef successor = e->successor, after = e->successor = emit_block(e, "weft.next");
    LLVMValueRef steps = const_int(LLVMTypeOf(trips), first_steps_of_search(e->layout));
    emit_first_steps(e, steps);
    LLVMBuildStore(e->builder, steps, progress);
    emit_trap_test(e, after);
    LLVMBasicBlockRef header = emit_blocks(e, emit_aligned_start(e, steps, after), trips, progress);
    LLVMPositionBuilderAtEnd(e->builder, after);
    e->successor = successor;
    return header;
}
