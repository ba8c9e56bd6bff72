/* Sizes that a nest loads again after each store, in case that has changed them.
 *
 *     rows = m->rows;                                   rows = m->rows;
 *     for (i = 0; i < rows; i++) {              =>      for (i = 0; i < rows; i++)
 *         cells[i] = 0; rows = m->rows;                     cells[i] = 0;
 *     }
 *
 * The loads stay among the model's sites, so the guard finds that no store can reach them. */
#include "nest/read/reader.h"

#include "bridge/memory.h"

bool is_just_before_nest(const Reader *reader, LLVMValueRef inst, bool allows_stores) {
    enum { MAX_BLOCKS = 3 };
    LLVMBasicBlockRef block = reader->before;
    for (unsigned i = 0; block && i < MAX_BLOCKS; i++) {
        for (LLVMValueRef at = LLVMGetLastInstruction(block); at;
             at = LLVMGetPreviousInstruction(at))
            if (at == inst || (ir_writes_memory(at) && !(allows_stores && pointer_of(at))))
                return at == inst;
        LLVMValueRef branch = ir_only_user(LLVMBasicBlockAsValue(block));
        block = LLVMIsABranchInst(branch) ? LLVMGetInstructionParent(branch) : NULL;
    }
    return false;
}

/* Whether a value can only have come from where `first` did. */
static bool gather_web(Reader *reader, LLVMValueRef value, LLVMValueRef first, ValueVec *web) {
    if (vec_has(*web, value))
        return true;
    if (!is_inside(reader->model, value))
        return value == first;
    vec_push(reader->arena, web, value);
    if (LLVMIsALoadInst(value))
        return pointer_of(value) == pointer_of(first) && !is_stored_to(reader, value);
    for (unsigned i = 0; LLVMIsAPHINode(value) && i < LLVMCountIncoming(value); i++)
        if (!gather_web(reader, LLVMGetIncomingValue(value, i), first, web))
            return false;
    return LLVMIsAPHINode(value);
}

void find_reloads(Reader *reader, LLVMBasicBlockRef header) {
    each_ir_phi (phi, header) {
        LLVMValueRef first = LLVMIsALoadInst(ir_incoming_value(phi, reader->before));
        ValueVec web = {0};
        if (!first || LLVMGetVolatile(first) ||
            LLVMGetOrdering(first) != LLVMAtomicOrderingNotAtomic ||
            !gather_web(reader, phi, first, &web) || !is_just_before_nest(reader, first, false))
            continue;
        vec_each (value, web) {
            map_put(reader->arena, &reader->model->same_values, value, first);
            if (LLVMIsALoadInst(value))
                vec_push(reader->arena, &reader->reloads, value);
        }
    }
}
