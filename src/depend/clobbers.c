#include "depend/clobbers.h"

#include "bridge/memory.h"
#include "depend/variables.h"
#include "support/map.h"

ValueVec objects_behind(Arena *arena, LLVMValueRef pointer) {
    ValueVec pending = {0}, objects = {0};
    Map seen = {0};
    vec_push(arena, &pending, underlying_object(pointer));
    vec_each (object, pending) {
        if (map_get(&seen, object))
            continue;
        map_put(arena, &seen, object, object);
        if (!LLVMIsAPHINode(object) && !LLVMIsASelectInst(object))
            vec_push(arena, &objects, object);
        else
            for (int i = LLVMIsASelectInst(object) != NULL; i < LLVMGetNumOperands(object); i++)
                vec_push(arena, &pending, underlying_object(LLVMGetOperand(object, i)));
    }
    return objects;
}

bool may_clobber(Analyses *analyses, LLVMValueRef inst, LLVMValueRef load, TypeRule rule) {
    if (LLVMIsAMemIntrinsic(inst))
        return pointers_may_overlap(analyses, ir_function_of(load), LLVMGetOperand(inst, 0), NULL,
                                    pointer_of(load), NULL);
    if (!LLVMIsAStoreInst(inst))
        return ir_writes_memory(inst) && !is_assumption(inst);
    bool has_types = rule == TRUST_TYPES || is_tagged_by_variable(inst);
    return pointers_may_overlap(analyses, ir_function_of(load), pointer_of(inst),
                                has_types ? inst : NULL, pointer_of(load), has_types ? load : NULL);
}

ValueVec clobbers_in_loop(Arena *arena, Analyses *analyses, const IrLoop *loop, LLVMValueRef load,
                          TypeRule rule) {
    ValueVec clobbers = {0};
    each_loop_block (block, loop)
        each_ir_inst (inst, block)
            if (may_clobber(analyses, inst, load, rule))
                vec_push(arena, &clobbers, inst);
    return clobbers;
}
