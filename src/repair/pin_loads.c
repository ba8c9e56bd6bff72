/* Keep a masked load that LLVM's vectorizer made ahead of the store that follows it.
 *
 *     if (c[i]) { x = a[i]; a[i] = 0; }
 *
 * LLVM 22 merges a masked load with a blend that uses it, by loading again where the blend is:
 * after the store. A freeze between the two prevents that, and costs nothing. */
#include "bridge/ir.h"
#include "bridge/memory.h"
#include "plan/import.h"
#include "repair/repair.h"
#include "target/function_options.h"

enum { MAX_DISTANCE = 4000 }; /* instructions */

static LLVMValueRef next_in_layout(LLVMValueRef inst) {
    LLVMBasicBlockRef next_block = LLVMGetNextBasicBlock(LLVMGetInstructionParent(inst));
    return LLVMGetNextInstruction(inst) ?: next_block ? LLVMGetFirstInstruction(next_block) : NULL;
}

/* That vectorizer has shown different objects to be apart, unless a directive spared it that. */
static bool may_overwrite(LLVMValueRef inst, LLVMValueRef load) {
    if (!LLVMIsAStoreInst(inst) && !ir_calls(inst, "llvm.masked.store") &&
        !ir_calls(inst, "llvm.masked.scatter"))
        return false;
    return ir_calls(inst, "llvm.masked.scatter") || ir_access_groups(load) ||
           underlying_object(LLVMGetOperand(inst, 1)) == underlying_object(LLVMGetOperand(load, 0));
}

static bool is_blended_after_store(Arena *arena, LLVMValueRef load) {
    Map derived = {0};
    map_put(arena, &derived, load, load);
    bool is_overwritten = false;
    LLVMValueRef inst = next_in_layout(load);
    for (unsigned distance = 0; inst && distance < MAX_DISTANCE;
         distance++, inst = next_in_layout(inst)) {
        is_overwritten |= may_overwrite(inst, load);
        if (!ir_uses_any(inst, &derived))
            continue;
        if (is_overwritten && LLVMIsASelectInst(inst))
            return true;
        map_put(arena, &derived, inst, inst);
    }
    return false;
}

void pin_masked_loads(LLVMValueRef function) {
    if (!options_of(function).vectorize)
        return;
    Arena *arena = arena_new();
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetValueContext(function));
    each_ir_block (block, function) {
        each_ir_inst (load, block) {
            if (!ir_calls(load, "llvm.masked.load") || !is_blended_after_store(arena, load))
                continue;
            LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(load));
            LLVMValueRef frozen = LLVMBuildFreeze(builder, load, "");
            LLVMReplaceAllUsesWith(load, frozen);
            LLVMSetOperand(frozen, 0, load);
        }
    }
    LLVMDisposeBuilder(builder);
    arena_free(arena);
}
