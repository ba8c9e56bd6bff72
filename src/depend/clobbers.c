#include "depend/clobbers.h"

#include "bridge/memory.h"

bool may_clobber(Analyses *analyses, LLVMValueRef inst, LLVMValueRef load, TypeRule rule) {
    if (!LLVMIsAStoreInst(inst))
        return ir_writes_memory(inst) && !is_assumption(inst);
    bool has_types = rule == TRUST_TYPES;
    return pointers_may_overlap(analyses, ir_function_of(load), pointer_of(inst),
                                has_types ? inst : NULL, pointer_of(load), has_types ? load : NULL);
}

ValueVec clobbers_in_loop(Arena *arena, Analyses *analyses, const IrLoop *loop, LLVMValueRef load,
                          TypeRule rule) {
    ValueVec clobbers = {0};
    for (unsigned i = 0; i < ir_loop_block_count(loop); i++)
        each_ir_inst (inst, ir_loop_block(loop, i))
            if (may_clobber(analyses, inst, load, rule))
                vec_push(arena, &clobbers, inst);
    return clobbers;
}
