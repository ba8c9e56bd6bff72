/* Move the variables of OpenMP's clauses to where each lane can have its own.
 *
 * Flang puts a private array on the heap, once for the whole loop, where it looks shared:
 *
 *     box = {malloc(16), bounds}           box = {malloc(16), bounds}      LLVM then deletes this
 *     loop:                         =>     loop:
 *         ... box ...                          own = {alloca(16), box.bounds}
 *                                              ... own ...
 *
 * It also keeps the loop's counter in a variable that is read after the loop, which matters where
 * the counter is passed to a procedure. */
#include "bridge/memory.h"
#include "depend/loops.h"
#include "directive/fortran/fortran.h"

/* An array past either limit stays on the heap, and its accesses are serial. */
enum { MAX_PRIVATE_BYTES = 4096, MAX_BYTES_OF_LOOP = 8192, MALLOC_ALIGNMENT = 16 };

static void position_at_entry(LLVMBuilderRef builder, LLVMValueRef function) {
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMSetCurrentDebugLocation2(builder, NULL);
}

void hoist_linear_variables(Arena *arena, LLVMValueRef function, LLVMBuilderRef builder) {
    IrValues strays = {0};
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            if (LLVMIsAAllocaInst(inst) && string_after(ir_name(inst), ".linear_") &&
                block != LLVMGetEntryBasicBlock(function))
                vec_push(arena, &strays, inst);
    vec_each (alloca, strays) {
        const char *name = arena_strdup(arena, ir_name(alloca));
        LLVMInstructionRemoveFromParent(alloca);
        position_at_entry(builder, function);
        LLVMInsertIntoBuilderWithName(builder, alloca, name);
    }
}

void forget_block_stacks(const MarkedLoop *marked) {
    IrValues restores = {0};
    each_loop_block (block, marked->loop) {
        each_ir_inst (inst, block) {
            if (LLVMIsAAllocaInst(inst))
                return;
            LLVMValueRef save =
                ir_calls(inst, "llvm.stackrestore") ? LLVMGetOperand(inst, 0) : NULL;
            if (save && ir_calls(save, "llvm.stacksave") && is_in_marked_loop(marked, save))
                vec_push(marked->arena, &restores, inst);
        }
    }
    vec_each (restore, restores) {
        LLVMValueRef save = LLVMGetOperand(restore, 0);
        LLVMInstructionEraseFromParent(restore);
        if (!LLVMGetFirstUse(save))
            LLVMInstructionEraseFromParent(save);
    }
}

/* Returns a new variable, which the loop then uses in place of `variable`. */
static LLVMValueRef replace_in_loop(const MarkedLoop *marked, LLVMValueRef variable) {
    position_at_entry(marked->builder, marked->function);
    LLVMValueRef own = LLVMBuildAlloca(marked->builder, LLVMGetAllocatedType(variable), "");
    LLVMSetAlignment(own, LLVMGetAlignment(variable));
    IrValues users = {0};
    each_ir_use (use, variable)
        if (is_in_marked_loop(marked, LLVMGetUser(use)))
            vec_push(marked->arena, &users, LLVMGetUser(use));
    vec_each (user, users)
        for (int i = 0; i < LLVMGetNumOperands(user); i++)
            if (LLVMGetOperand(user, i) == variable)
                LLVMSetOperand(user, i, own);
    return own;
}

/* The temporary in which a descriptor of the allocation is put together, if that is its only use.
 */
static LLVMValueRef descriptor_built_around(LLVMValueRef allocation) {
    LLVMValueRef value = allocation, user = ir_only_user(value);
    if (!user || !LLVMIsAInsertValueInst(user) || LLVMGetNumIndices(user) != 1 ||
        LLVMGetIndices(user)[0] != 0)
        return NULL;
    while (user && LLVMIsAInsertValueInst(user))
        user = ir_only_user(value = user);
    return user && LLVMIsAStoreInst(user) ? LLVMIsAAllocaInst(LLVMGetOperand(user, 1)) : NULL;
}

/* The private variable that the temporary is copied to, if nothing else reads the temporary. */
static LLVMValueRef private_copy_of(LLVMValueRef temporary) {
    LLVMValueRef variable = NULL;
    each_ir_use (use, temporary) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAStoreInst(user))
            continue;
        if (variable || !LLVMIsAMemCpyInst(user))
            return NULL;
        variable = LLVMGetOperand(user, 0);
    }
    return variable && string_after(ir_name(variable), "omp.private.alloc") ? variable : NULL;
}

/* Whether the loop alone has it between its allocation and its release. */
static bool is_left_to_loop(const MarkedLoop *marked, LLVMValueRef variable) {
    unsigned others = 0;
    each_ir_use (use, variable) {
        LLVMValueRef user = LLVMGetUser(use);
        others += !is_in_marked_loop(marked, user) &&
                  !is_block_named(LLVMGetInstructionParent(user), "omp.private.dealloc");
    }
    return others == 1;
}

/* An allocatable array is allocated under a condition, with a size that is no constant. */
static void move_private_array(MarkedLoop *marked, LLVMValueRef allocation, Map *moved,
                               uint64_t *room) {
    LLVMValueRef size = LLVMIsAConstantInt(LLVMGetOperand(allocation, 0));
    LLVMValueRef temporary = descriptor_built_around(allocation);
    LLVMValueRef variable = temporary ? private_copy_of(temporary) : NULL;
    uint64_t bytes = size ? LLVMConstIntGetZExtValue(size) : UINT64_MAX;
    if (bytes > MAX_PRIVATE_BYTES || bytes > *room || !variable ||
        !is_left_to_loop(marked, variable))
        return;
    *room -= bytes;
    map_put(marked->arena, moved, allocation, allocation);
    map_put(marked->arena, moved, temporary, temporary);
    map_put(marked->arena, moved, variable, variable);

    LLVMValueRef own = replace_in_loop(marked, variable);
    LLVMValueRef elements = LLVMBuildAlloca(
        marked->builder, LLVMArrayType2(LLVMInt8TypeInContext(marked->context), bytes), "");
    LLVMSetAlignment(elements, MALLOC_ALIGNMENT);
    map_put(marked->arena, moved, elements, elements);
    vec_push(marked->arena, &marked->variables, (MarkedVariable){MARK_PRIVATE, elements, 0});

    position_before(marked, LLVMGetNextInstruction(marked->marker));
    unsigned alignment = LLVMGetAlignment(own);
    LLVMBuildMemCpy(marked->builder, own, alignment, variable, alignment,
                    LLVMConstInt(LLVMTypeOf(size), ir_static_alloca_bytes(own), false));
    LLVMBuildStore(marked->builder, elements, own);
}

static bool is_passed_on(const MarkedLoop *marked, LLVMValueRef variable) {
    each_ir_use (use, variable) {
        if (LLVMIsACallInst(LLVMGetUser(use)) && is_in_marked_loop(marked, LLVMGetUser(use)))
            return true;
    }
    return false;
}

/* Each iteration begins by computing it, so only the last value has to reach the old variable. */
static void move_linear_variable(const MarkedLoop *marked, LLVMValueRef variable) {
    LLVMBasicBlockRef latch = ir_loop_latch(marked->loop);
    if (!latch || !is_passed_on(marked, variable))
        return;
    LLVMValueRef own = replace_in_loop(marked, variable);
    position_before(marked, LLVMGetBasicBlockTerminator(latch));
    LLVMBuildStore(marked->builder,
                   LLVMBuildLoad2(marked->builder, LLVMGetAllocatedType(own), own, ""), variable);
}

void move_clause_variables(MarkedLoop *marked, IrBlocks prologue, Map *moved) {
    each_ir_inst (inst, LLVMGetInstructionParent(marked->marker))
        if (LLVMIsAStoreInst(inst) &&
            string_after(ir_name(LLVMGetOperand(inst, 1)), ".linear_result"))
            move_linear_variable(marked, LLVMGetOperand(inst, 1));
    uint64_t room = MAX_BYTES_OF_LOOP;
    vec_each (block, prologue)
        each_ir_inst (inst, block)
            if (ir_calls(inst, "malloc") && is_block_named(block, "omp.private.init"))
                move_private_array(marked, inst, moved, &room);
}
