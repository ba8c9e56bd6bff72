/* Keep Fortran's small temporary arrays on the stack.
 *
 *     t = malloc(n)                  t = n <= 256 ? buffer : malloc(n)
 *     ...                    =>      ...
 *     free(t)                        if (n > 256) free(t)
 *
 * Flang allocates an array for each constructor, each result of a function, and each assignment
 * whose sides may overlap. If its size is a constant this is done early, so that the elements can
 * become registers. Otherwise it is done last, since other passes know a temporary by its malloc.
 *
 * Every path from the malloc must free that very value, which shows that nothing else does. */
#include "bridge/ir.h"
#include "bridge/metadata.h"
#include "bridge/rewrite.h"
#include "depend/recursion.h"
#include "depend/walker.h"
#include "runtime/runtime.h"
#include "support/map.h"
#include "target/function_options.h"

/* Buffers that are not in use together share their place in the frame. */
enum { BUFFER_BYTES = 256, ALIGNMENT = 16, MAX_IN_FUNCTION = 8, MAX_BLOCKS = 512 };
static const char BUFFER_MARK[] = "weft.temporary";

static bool frees(LLVMValueRef inst, LLVMValueRef allocation) {
    return ir_calls_exactly(inst, "free") && LLVMGetOperand(inst, 0) == allocation;
}

/* The instructions from which the way to a release is open. */
static Map find_ways_to_release(Arena *arena, LLVMValueRef allocation) {
    Walker walker = {.arena = arena};
    each_ir_use (use, allocation)
        if (frees(LLVMGetUser(use), allocation))
            walk_to(&walker, LLVMGetUser(use));
    for (LLVMValueRef inst; (inst = next_earlier(&walker));)
        if (inst != allocation)
            walk_back_from(&walker, inst);
    return walker.met;
}

/* A path that never ends shows nothing: a callee may free the array, and stop the program. */
static bool is_always_freed(Arena *arena, LLVMValueRef allocation) {
    ValueVec starts = {0};
    Map seen = {0};
    vec_push(arena, &starts, LLVMGetNextInstruction(allocation));
    vec_each (inst, starts) {
        while (inst != allocation && !frees(inst, allocation) && !LLVMIsATerminatorInst(inst))
            inst = LLVMGetNextInstruction(inst);
        if (frees(inst, allocation))
            continue;
        if (starts.count > MAX_BLOCKS || !(LLVMIsABranchInst(inst) || LLVMIsASwitchInst(inst)))
            return false;
        for (unsigned i = 0; i < LLVMGetNumSuccessors(inst); i++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(inst, i);
            if (!map_get(&seen, next))
                vec_push(arena, &starts, LLVMGetFirstInstruction(next));
            map_put(arena, &seen, next, next);
        }
    }
    Map open = find_ways_to_release(arena, allocation);
    vec_each (start, starts)
        if (!map_get(&open, start))
            return false;
    return true;
}

static unsigned mark_kind(LLVMValueRef function) {
    return md_kind(ir_context(function), BUFFER_MARK);
}

static LLVMValueRef new_buffer(LLVMBuilderRef builder, LLVMValueRef function, uint64_t bytes) {
    LLVMContextRef context = ir_context(function);
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMValueRef buffer =
        LLVMBuildAlloca(builder, LLVMArrayType2(LLVMInt8TypeInContext(context), bytes), "");
    LLVMSetAlignment(buffer, ALIGNMENT);
    LLVMSetMetadata(buffer, mark_kind(function),
                    LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0)));
    return buffer;
}

static void move_to_stack(Arena *arena, LLVMBuilderRef builder, LLVMValueRef allocation) {
    LLVMValueRef size = LLVMGetOperand(allocation, 0), is_large = NULL;
    bool is_fixed = LLVMIsAConstantInt(size);
    LLVMValueRef buffer = new_buffer(builder, ir_function_of(allocation),
                                     is_fixed ? LLVMConstIntGetZExtValue(size) : BUFFER_BYTES);
    ValueVec releases = {0};
    each_ir_use (use, allocation)
        if (frees(LLVMGetUser(use), allocation))
            vec_push(arena, &releases, LLVMGetUser(use));

    LLVMPositionBuilderBefore(builder, allocation);
    ir_build_unary(builder, "llvm.lifetime.start", buffer);
    if (!is_fixed) {
        is_large = LLVMBuildICmp(builder, LLVMIntUGT, size,
                                 LLVMConstInt(LLVMTypeOf(size), BUFFER_BYTES, false), "");
        LLVMValueRef copies[2];
        ir_fork_instruction(allocation, is_large, copies);
        allocation = copies[1];
    }
    LLVMReplaceAllUsesWith(allocation, buffer);
    LLVMInstructionEraseFromParent(allocation);
    vec_each (release, releases) {
        LLVMPositionBuilderBefore(builder, release);
        ir_build_unary(builder, "llvm.lifetime.end", buffer);
        if (is_large)
            ir_run_only_if(release, is_large);
        else
            LLVMInstructionEraseFromParent(release);
    }
}

/* Of its buffer; or 0 if it gets none. */
static uint64_t bytes_for(LLVMValueRef inst, bool takes_any_size) {
    if (!ir_calls_exactly(inst, "malloc") || LLVMGetNumArgOperands(inst) != 1)
        return 0;
    LLVMValueRef size = LLVMIsAConstantInt(LLVMGetOperand(inst, 0));
    if (!size)
        return takes_any_size ? BUFFER_BYTES : 0;
    return LLVMConstIntGetZExtValue(size) <= BUFFER_BYTES ? LLVMConstIntGetZExtValue(size) : 0;
}

/* LLVM marks a call so when it can reach nothing on its caller's stack. Flang forces none. */
static void unmark_tail_calls(LLVMValueRef function) {
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            if (LLVMIsACallInst(inst) && LLVMGetTailCallKind(inst) == LLVMTailCallKindTail)
                LLVMSetTailCall(inst, false);
}

static ValueVec choose_allocations(Arena *arena, LLVMValueRef function, bool takes_any_size,
                                   uint64_t most) {
    uint64_t taken = 0;
    unsigned buffers = 0, kind = mark_kind(function);
    each_ir_inst (inst, LLVMGetEntryBasicBlock(function)) {
        if (LLVMIsAAllocaInst(inst) && LLVMGetMetadata(inst, kind)) {
            buffers++;
            taken += LLVMGetArrayLength2(LLVMGetAllocatedType(inst));
        }
    }
    ValueVec allocations = {0};
    each_ir_block (block, function) {
        each_ir_inst (inst, block) {
            uint64_t bytes = bytes_for(inst, takes_any_size);
            if (bytes > 0 && taken + bytes <= most &&
                buffers + allocations.count < MAX_IN_FUNCTION && is_always_freed(arena, inst)) {
                vec_push(arena, &allocations, inst);
                taken += bytes;
            }
        }
    }
    return allocations;
}

/* Each level of a recursion has buffers of its own, so it gets few bytes, and none in vain. Early
 * on, a function may yet be inlined into one. */
static bool move_all(LLVMValueRef function, Analyses *analyses, bool is_late) {
    if (!is_fortran_module(LLVMGetGlobalParent(function)) ||
        skips_pass(function, "small-temporaries"))
        return false;
    Arena *arena = arena_new();
    ValueVec allocations =
        choose_allocations(arena, function, is_late, MAX_IN_FUNCTION * BUFFER_BYTES);
    if (allocations.count > 0 &&
        (may_recurse(analyses, function) || (!is_late && is_called_in_recursion(arena, function))))
        allocations = choose_allocations(arena, function, false, BUFFER_BYTES);
    if (allocations.count > 0)
        unmark_tail_calls(function);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(function));
    vec_each (allocation, allocations)
        move_to_stack(arena, builder, allocation);
    LLVMDisposeBuilder(builder);
    arena_free(arena);
    return allocations.count > 0;
}

static bool move_fixed(LLVMValueRef function, Analyses *analyses) {
    return move_all(function, analyses, false);
}

static bool move_any(LLVMValueRef function, Analyses *analyses) {
    return move_all(function, analyses, true);
}

const IrPass pass_fixed_temporaries = {.name = "weft-fixed-temporaries",
                                       .run_on_function = move_fixed};
const IrPass pass_small_temporaries = {.name = "weft-small-temporaries",
                                       .run_on_function = move_any};
