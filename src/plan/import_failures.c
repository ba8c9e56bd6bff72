/* Import the exits by which a simd loop ends the program, as a failed assertion does.
 *
 *     if (bad) goto fail                   if (bad) serial { report(i) }
 *     rest                        =>       rest
 *     fail: report(i); unreachable
 *
 * The call never returns, so the plan may go on as if it did. */
#include "plan/importer.h"

#include "bridge/ir.h"
#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "formats/loop_properties.h"

enum { MAX_BLOCKS = 4 };
static const double HARDLY_EVER = 1e-6;

static LLVMBasicBlockRef only_successor(LLVMBasicBlockRef block) {
    LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
    return LLVMIsABranchInst(last) && !LLVMIsConditional(last) ? LLVMGetSuccessor(last, 0) : NULL;
}

/* OpenMP allows no other early exit. Under other directives, the program may carry on elsewhere and
 * look at what the loop has done so far. */
static bool is_under_openmp(const Plan *plan) {
    LLVMMetadataRef directive = loop_id_property(ir_loop_id(plan->loop), LOOP_DIRECTIVE);
    return string_after(md_text(md_operand(directive, 1)) ?: "", "omp ");
}

static bool is_failure(const Plan *plan, LLVMBasicBlockRef block) {
    for (unsigned i = 0; block && i < MAX_BLOCKS; i++, block = only_successor(block)) {
        if (ir_loop_contains(plan->loop, block))
            return false;
        each_ir_inst (inst, block)
            if (LLVMIsAAllocaInst(inst) || (LLVMIsACallInst(inst) && ir_call_is_pinned(inst)))
                return false;
        if (LLVMIsAUnreachableInst(LLVMGetBasicBlockTerminator(block)))
            return is_under_openmp(plan);
    }
    return false;
}

static bool is_never_reached(LLVMBasicBlockRef block) {
    return LLVMIsAUnreachableInst(LLVMGetFirstInstruction(block));
}

bool is_dead_end(const Plan *plan, LLVMBasicBlockRef block) {
    return is_never_reached(block) || is_failure(plan, block);
}

static void import_failure(Importer *importer, Builder *b, LLVMBasicBlockRef from,
                           LLVMBasicBlockRef target) {
    Arena *arena = importer->plan->arena;
    SerialRun *run = NEW(arena, SerialRun);
    Map arrivals = {0};
    for (LLVMBasicBlockRef block = target; block; from = block, block = only_successor(block)) {
        each_ir_inst (inst, block) {
            LLVMValueRef value = LLVMIsAPHINode(inst) ? ir_incoming_value(inst, from) : NULL;
            if (value)
                map_put(arena, &arrivals, inst, map_get(&arrivals, value) ?: value);
            else if (!LLVMIsATerminatorInst(inst) && !is_hint(inst))
                vec_push(arena, &run->insts, inst);
        }
    }
    if (run->insts.count == 0)
        return;
    Arms arms = build_if(b, build_goes_to(importer, b, b->origin, target), HARDLY_EVER);
    build_serial(importer, &arms.then, run, &arrivals);
}

void import_failures(Importer *importer, Block *block) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block->origin);
    Builder b = builder_at_end(importer->plan, block);
    b.origin = terminator;
    Map seen = {0};
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
        LLVMBasicBlockRef target = LLVMGetSuccessor(terminator, i);
        if (map_get(&seen, target) || !is_failure(importer->plan, target))
            continue;
        map_put(importer->plan->arena, &seen, target, target);
        import_failure(importer, &b, block->origin, target);
    }
}

bool leaves_loop(const Plan *plan, LLVMBasicBlockRef block) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
        LLVMBasicBlockRef successor = LLVMGetSuccessor(terminator, i);
        if (!ir_loop_contains(plan->loop, successor) && !is_dead_end(plan, successor))
            return true;
    }
    return false;
}
