/* A routine's control flow: its blocks in reverse postorder, and its loops. */
#include "bridge/dominance.h"
#include "bridge/loops.h"
#include "bridge/modules.h"
#include "precision/import/import.h"

#include <string.h>

typedef VEC(LLVMBasicBlockRef) IrBlockVec;

static IrBlockVec postorder(Arena *arena, LLVMValueRef function) {
    typedef struct {
        LLVMBasicBlockRef block;
        unsigned next;
    } Visit;
    VEC(Visit) path = {0};
    IrBlockVec order = {0};
    Map is_seen = {0};
    vec_push(arena, &path, (Visit){LLVMGetEntryBasicBlock(function), 0});
    while (path.count > 0) {
        Visit *visit = &vec_last(path);
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(visit->block);
        unsigned count = LLVMGetNumSuccessors(branch);
        if (visit->next == count) {
            vec_push(arena, &order, vec_pop(&path).block);
            continue;
        }
        LLVMBasicBlockRef next = LLVMGetSuccessor(branch, count - ++visit->next);
        if (!map_get(&is_seen, next))
            vec_push(arena, &path, (Visit){next, 0});
        map_put(arena, &is_seen, next, next);
    }
    return order;
}

static bool has_hidden_control_flow(LLVMValueRef inst) {
    switch (LLVMGetInstructionOpcode(inst)) {
    case LLVMIndirectBr:
    case LLVMCallBr:
    case LLVMCatchSwitch:
    case LLVMCleanupPad:
        return true;
    case LLVMCall:
    case LLVMInvoke:
        return (LLVMIsACallInst(inst) && LLVMGetTailCallKind(inst) == LLVMTailCallKindMustTail) ||
               is_one_of(callee_name(inst),
                         "llvm.eh.sjlj.* llvm.coro.* llvm.experimental.constr*") ||
               (*callee_name(inst) && ir_has_attribute(LLVMGetCalledValue(inst), "returns_twice"));
    default:
        return false;
    }
}

bool can_analyze(Program *program, LLVMValueRef function) {
    IrBlockVec order = postorder(program->arena, function);
    Map is_earlier = {0};
    vec_each_reversed (block, order) {
        each_ir_inst (inst, block)
            if (has_hidden_control_flow(inst))
                return false;
        map_put(program->arena, &is_earlier, block, block);
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(branch, i);
            IrLoop *loop = ir_loop_of_block(program->analyses, next);
            bool closes_loop =
                loop && ir_loop_header(loop) == next && ir_loop_contains(loop, block);
            if (map_get(&is_earlier, next) && !closes_loop)
                return false;
        }
    }
    return order.count == LLVMCountBasicBlocks(function) && !ir_has_attribute(function, "naked");
}

void build_blocks(Program *program, Routine *routine, Map *block_of) {
    Arena *arena = program->arena;
    IrBlockVec order = postorder(arena, routine->function);
    Map loop_of = {0};
    routine->body.id = program->loop_count++;
    vec_each_reversed (ir, order) {
        Block *block = NEW(arena, Block);
        *block = (Block){.ir = ir, .id = program->block_count++, .routine = routine};
        IrLoop *ir_loop = ir_loop_of_block(program->analyses, ir);
        if (ir_loop && ir_loop_header(ir_loop) == ir) {
            IrLoop *outer = ir_loop_parent(ir_loop);
            Loop *loop = NEW(arena, Loop),
                 *parent = outer ? map_get(&loop_of, outer) : &routine->body;
            *loop = (Loop){.id = program->loop_count++, .parent = parent, .header = block};
            vec_push(arena, &parent->blocks, block);
            map_put(arena, &loop_of, ir_loop, loop);
        }
        block->loop = ir_loop ? map_get(&loop_of, ir_loop) : &routine->body;
        vec_push(arena, &block->loop->blocks, block);
        vec_push(arena, &routine->blocks, block);
        map_put(arena, block_of, ir, block);
    }
    vec_each (block, routine->blocks) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block->ir);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
            vec_push(arena, &block->successors, map_get(block_of, LLVMGetSuccessor(branch, i)));
        LLVMBasicBlockRef rejoin = ir_post_dominator(program->analyses, block->ir);
        block->rejoin = rejoin ? map_get(block_of, rejoin) : NULL;
    }
}
