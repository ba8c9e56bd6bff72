/* With no threads, clang compiles `omp atomic` as a plain update. Inlining may yet bring that into
 * a simd loop, through a pointer or from another file, and lanes must not then do it at once.
 *
 * So its loads and stores become `unordered`. They are still plain moves, which LLVM may keep in a
 * register, but unlike metadata the mark outlasts every pass and the link. */
#include "directive/marked_loop.h"
#include "plan/vector_abi.h"

#include <llvm-c/Target.h>

static bool can_be_unordered(LLVMValueRef access) {
    LLVMValueRef function = ir_function_of(access);
    LLVMTypeRef type = LLVMTypeOf(LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : access);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
    return has_vector_abi(function) && lane_bits(type) == LLVMSizeOfTypeInBits(layout, type) &&
           8 * LLVMGetAlignment(access) >= lane_bits(type);
}

void keep_atomic_apart(Arena *arena, IrValues region) {
    IrValues accesses = {0};
    vec_each (store, region) {
        if (!LLVMIsAStoreInst(store))
            continue;
        vec_push(arena, &accesses, store);
        vec_each (load, region)
            if (LLVMIsALoadInst(load) &&
                is_same_address(LLVMGetOperand(load, 0), LLVMGetOperand(store, 1)))
                vec_push(arena, &accesses, load);
    }
    vec_each (access, accesses) {
        if (!can_be_unordered(access)) {
            keep_out_of_line(ir_function_of(access));
        } else if (LLVMGetOrdering(access) == LLVMAtomicOrderingNotAtomic) {
            LLVMSetOrdering(access, LLVMAtomicOrderingUnordered);
            LLVMSetAtomicSingleThread(access, true);
        }
    }
}
