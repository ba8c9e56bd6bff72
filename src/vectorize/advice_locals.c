#include "vectorize/advice_locals.h"

#include "bridge/cloning.h"
#include "bridge/dominance.h"
#include "bridge/ir.h"
#include "report/llvm/refusals.h"
#include "report/locations.h"
#include "report/vector_remarks.h"
#include "report/words.h"
#include "support/map.h"

typedef struct {
    InstructionVec before, after; /* what moves out of the loop, in order */
    Map is_moved;
    StringVec names;
} Moves;

static bool is_fixed(const IrLoop *loop, const Moves *moves, LLVMValueRef value) {
    return !LLVMIsAInstruction(value) || map_get(&moves->is_moved, value) ||
           !ir_loop_contains(loop, LLVMGetInstructionParent(value));
}

static bool is_alone_at_address(const IrLoop *loop, LLVMValueRef access) {
    LLVMValueRef address = access_address(access);
    each_ir_use (use, address) {
        LLVMValueRef user = LLVMGetUser(use);
        bool is_access =
            LLVMIsAStoreInst(user) || (LLVMIsALoadInst(user) && LLVMIsAStoreInst(access));
        if (user != access && is_access && access_address(user) == address &&
            ir_loop_contains(loop, LLVMGetInstructionParent(user)))
            return false;
    }
    return true;
}

/* A store moves only if every iteration makes it. */
static bool can_move(Analyses *analyses, const IrLoop *loop, const Moves *moves,
                     LLVMValueRef inst) {
    if (LLVMIsALoadInst(inst) || LLVMIsAStoreInst(inst))
        return is_fixed(loop, moves, access_address(inst)) && !LLVMGetVolatile(inst) &&
               LLVMGetOrdering(inst) == LLVMAtomicOrderingNotAtomic &&
               is_alone_at_address(loop, inst) &&
               (LLVMIsALoadInst(inst) ||
                ir_dominates(analyses, LLVMGetInstructionParent(inst), ir_loop_latch(loop)));
    bool is_arithmetic =
        LLVMIsACastInst(inst) || LLVMIsABinaryOperator(inst) || LLVMIsAGetElementPtrInst(inst);
    for (int i = 0; is_arithmetic && i < LLVMGetNumOperands(inst); i++)
        if (!is_fixed(loop, moves, LLVMGetOperand(inst, i)))
            return false;
    return is_arithmetic;
}

static bool is_inlined_into(const IrLoop *loop, LLVMValueRef inst) {
    LLVMMetadataRef call = location_call_site(location_of(inst));
    LLVMMetadataRef own = location_call_site(ir_loop_location(loop));
    return call != own && !same_inlined_place(call, own);
}

/* What has no name in the loop's own text stays, as the user could not be told to move it. */
static Moves find_moves(Arena *arena, Analyses *analyses, const IrLoop *loop) {
    Moves moves = {0};
    InstructionVec insts = instructions_in(arena, loop);
    vec_each (inst, insts) {
        if (!can_move(analyses, loop, &moves, inst))
            continue;
        if (LLVMIsALoadInst(inst) || LLVMIsAStoreInst(inst)) {
            const char *name = is_inlined_into(loop, inst) ? NULL : source_of_access(arena, inst);
            if (!name)
                continue;
            add_new_word(arena, &moves.names, arena_format(arena, "`%s`", name));
        }
        vec_push(arena, LLVMIsAStoreInst(inst) ? &moves.after : &moves.before, inst);
        map_put(arena, &moves.is_moved, inst, inst);
    }
    return moves;
}

/* The branch into the loop, if there is only one. */
static LLVMValueRef way_in(const IrLoop *loop) {
    LLVMValueRef found = NULL;
    each_ir_use (use, LLVMBasicBlockAsValue(ir_loop_header(loop))) {
        LLVMValueRef branch = LLVMIsAInstruction(LLVMGetUser(use));
        if (branch && ir_loop_contains(loop, LLVMGetInstructionParent(branch)))
            continue;
        if (found || !branch)
            return NULL;
        found = branch;
    }
    return found;
}

/* The block that the latch alone leaves to, or null. */
static LLVMBasicBlockRef way_out(const IrLoop *loop) {
    LLVMValueRef branch =
        ir_loop_latch(loop) ? LLVMGetBasicBlockTerminator(ir_loop_latch(loop)) : NULL;
    for (unsigned i = 0; branch && i < LLVMGetNumSuccessors(branch); i++) {
        LLVMBasicBlockRef next = LLVMGetSuccessor(branch, i);
        if (!ir_loop_contains(loop, next) && ir_only_user(LLVMBasicBlockAsValue(next)))
            return next;
    }
    return NULL;
}

static void move_before(LLVMBuilderRef builder, LLVMValueRef inst, LLVMValueRef place) {
    LLVMInstructionRemoveFromParent(inst);
    LLVMPositionBuilderBefore(builder, place);
    LLVMInsertIntoBuilder(builder, inst);
}

static void make_moves(const IrLoop *loop, const Moves *moves) {
    LLVMBasicBlockRef exit = way_out(loop), latch = ir_loop_latch(loop);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(way_in(loop)));
    vec_each (inst, moves->before)
        move_before(builder, inst, way_in(loop));
    vec_each (store, moves->after) {
        LLVMValueRef value = LLVMGetOperand(store, 0);
        LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(exit));
        LLVMValueRef last = LLVMBuildPhi(builder, LLVMTypeOf(value), "");
        ir_add_incoming(last, value, latch);
        LLVMSetOperand(store, 0, last);
        move_before(builder, store, LLVMGetBasicBlockTerminator(exit));
    }
    LLVMDisposeBuilder(builder);
}

WithLocals copy_with_locals(Arena *arena, Analyses *analyses, IrLoop *loop) {
    if (!way_in(loop) || !way_out(loop) || find_moves(arena, analyses, loop).names.count == 0)
        return (WithLocals){0};
    LLVMBasicBlockRef header = ir_loop_header(loop);
    LLVMValueRef copy = ir_scratch_copy(LLVMGetBasicBlockParent(header));
    loop = ir_loop_of_block(analyses, ir_block_in_copy(copy, header));
    Moves moves = find_moves(arena, analyses, loop);
    make_moves(loop, &moves);
    return (WithLocals){copy, loop, moves.names, moves.after.count > 0};
}
