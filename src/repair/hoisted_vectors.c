/* Put vector arithmetic back behind the test for floating-point traps.
 *
 *     v = sqrt(<x, x, x, x>)                    for (...)
 *     for (...)                         =>          if (traps are off) {
 *         if (traps are off)                            v = sqrt(<x, x, x, x>)
 *             vector loop, using v                      vector loop, using v
 *
 * LLVM takes traps to be off, so it moves what never changes out of the loops around a vector loop,
 * and past that test. It would do so again in machine code, so the operands go through memory. */
#include "bridge/memory.h"
#include "bridge/rewrite.h"
#include "depend/loops.h"
#include "repair/repair.h"
#include "support/map.h"
#include "target/function_options.h"
#include "target/traps.h"

typedef struct {
    Arena *arena;
    Analyses *analyses;
    LLVMBuilderRef builder;
    Map testing_loops; /* those that hold a test, at any depth */
    Map trapping;      /* the instructions that may trap, or are worked out from one that may */
    Map copies;        /* for each place, a Map from an instruction to its copy there */
} Sinker;

static bool is_trap_test(LLVMValueRef inst) {
    return ir_calls(inst, "llvm.x86.sse.stmxcsr") || ir_calls(inst, "llvm.aarch64.get.fpcr");
}

static bool is_movable(LLVMValueRef value) {
    return LLVMIsAInstruction(value) && !LLVMIsAPHINode(value) && !ir_reads_memory(value) &&
           ir_can_speculate(value);
}

static void find_trapping(Sinker *sinker, LLVMValueRef function) {
    ValueVec found = {0};
    sinker->trapping = (Map){0};
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            if (may_trap_on_vectors(inst))
                vec_push(sinker->arena, &found, inst);
    vec_each (inst, found) {
        if (!is_movable(inst) || map_get(&sinker->trapping, inst))
            continue;
        map_put(sinker->arena, &sinker->trapping, inst, inst);
        each_ir_use (use, inst)
            vec_push(sinker->arena, &found, LLVMGetUser(use));
    }
}

static LLVMValueRef build_opaque(Sinker *sinker, LLVMValueRef value) {
    LLVMBuilderRef builder = sinker->builder;
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder));
    LLVMBuilderRef at_entry = LLVMCreateBuilderInContext(ir_context(value));
    LLVMPositionBuilderBefore(at_entry, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMValueRef slot = LLVMBuildAlloca(at_entry, LLVMTypeOf(value), "");
    LLVMDisposeBuilder(at_entry);
    LLVMBuildStore(builder, value, slot);
    LLVMValueRef load = LLVMBuildLoad2(builder, LLVMTypeOf(value), slot, "");
    LLVMSetVolatile(load, true);
    return load;
}

static bool was_hoisted(const Sinker *sinker, LLVMValueRef value, const IrLoop *testing) {
    return map_get(&sinker->trapping, value) && !is_in(testing, value);
}

static LLVMValueRef build_again(Sinker *sinker, LLVMValueRef inst, const IrLoop *testing,
                                Map *copies) {
    LLVMValueRef copy = map_get(copies, inst);
    if (copy)
        return copy;
    copy = LLVMInstructionClone(inst);
    bool is_held = false;
    for (int i = 0; i < LLVMGetNumOperands(inst); i++) {
        if (!was_hoisted(sinker, LLVMGetOperand(inst, i), testing))
            continue;
        LLVMSetOperand(copy, i, build_again(sinker, LLVMGetOperand(inst, i), testing, copies));
        is_held = true;
    }
    if (!is_held)
        LLVMSetOperand(copy, 0, build_opaque(sinker, LLVMGetOperand(inst, 0)));
    LLVMInsertIntoBuilder(sinker->builder, copy);
    map_put(sinker->arena, copies, inst, copy);
    return copy;
}

/* The innermost loop around a block that holds a test, and the one inside that; or null for each.
 */
static IrLoop *find_testing_loop(const Sinker *sinker, LLVMBasicBlockRef block, IrLoop **inner) {
    IrLoop *loop = ir_loop_of_block(sinker->analyses, block);
    for (*inner = NULL; loop && !map_get(&sinker->testing_loops, loop); loop = ir_loop_parent(loop))
        *inner = loop;
    return loop;
}

/* The innermost loop with a test that one of the user's operands has left; or null. */
static IrLoop *find_loop_left(const Sinker *sinker, LLVMValueRef user, IrLoop **inner) {
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        if (!map_get(&sinker->trapping, LLVMGetOperand(user, i)))
            continue;
        IrLoop *testing = find_testing_loop(sinker, LLVMGetInstructionParent(user), inner);
        if (testing && was_hoisted(sinker, LLVMGetOperand(user, i), testing))
            return testing;
    }
    return NULL;
}

static ValueVec find_users(const Sinker *sinker, LLVMValueRef function, IrLoopVec *inner_loops) {
    ValueVec users = {0};
    each_ir_block (block, function) {
        each_ir_inst (inst, block) {
            IrLoop *inner;
            if (!find_loop_left(sinker, inst, &inner))
                continue;
            vec_push(sinker->arena, &users, inst);
            if (inner && (inner_loops->count == 0 || vec_last(*inner_loops) != inner))
                vec_push(sinker->arena, inner_loops, inner);
        }
    }
    return users;
}

/* Ahead of the vector loop, if the user is in one. */
static LLVMValueRef place_for(const Sinker *sinker, LLVMValueRef user, int index, IrLoop *inner) {
    LLVMBasicBlockRef block = inner ? only_way_into(sinker->analyses, ir_loop_header(inner)) : NULL;
    if (!block && LLVMIsAPHINode(user))
        block = LLVMGetIncomingBlock(user, index);
    return block ? LLVMGetBasicBlockTerminator(block) : user;
}

static void sink_operands(Sinker *sinker, LLVMValueRef user) {
    IrLoop *inner, *testing = find_loop_left(sinker, user, &inner);
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        if (!was_hoisted(sinker, LLVMGetOperand(user, i), testing))
            continue;
        LLVMValueRef place = place_for(sinker, user, i, inner);
        Map *copies = map_get(&sinker->copies, place) ?: NEW(sinker->arena, Map);
        map_put(sinker->arena, &sinker->copies, place, copies);
        LLVMPositionBuilderBefore(sinker->builder, place);
        LLVMSetOperand(user, i, build_again(sinker, LLVMGetOperand(user, i), testing, copies));
    }
}

static bool find_testing_loops(Sinker *sinker, LLVMValueRef function) {
    each_ir_block (block, function) {
        each_ir_inst (inst, block) {
            IrLoop *loop = is_trap_test(inst) ? ir_loop_of_block(sinker->analyses, block) : NULL;
            for (; loop; loop = ir_loop_parent(loop))
                map_put(sinker->arena, &sinker->testing_loops, loop, loop);
        }
    }
    return sinker->testing_loops.count > 0;
}

static bool sink_hoisted(Sinker *sinker, LLVMValueRef function) {
    IrLoopVec inner_loops = {0};
    find_trapping(sinker, function);
    if (find_users(sinker, function, &inner_loops).count == 0)
        return false;
    /* This makes preheaders, and may add and remove phis. */
    vec_each (loop, inner_loops)
        ir_loop_isolate(sinker->analyses, loop);
    find_trapping(sinker, function);
    ValueVec users = find_users(sinker, function, &inner_loops);
    vec_each (user, users)
        sink_operands(sinker, user);
    ir_erase_dead_code(sinker->analyses, function);
    return true;
}

static bool run(LLVMValueRef function, Analyses *analyses) {
    if (!ir_string_attribute(function, VECTORIZED_ATTRIBUTE))
        return false;
    Sinker sinker = {.arena = arena_new(),
                     .analyses = analyses,
                     .builder = LLVMCreateBuilderInContext(ir_context(function))};
    bool changed = find_testing_loops(&sinker, function) && sink_hoisted(&sinker, function);
    LLVMDisposeBuilder(sinker.builder);
    arena_free(sinker.arena);
    return changed;
}

const IrPass pass_hoisted_vectors = {.name = "weft-hoisted-vectors", .run_on_function = run};
