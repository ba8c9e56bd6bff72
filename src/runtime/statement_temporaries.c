#include "runtime/statement_temporaries.h"

#include "bridge/memory.h"
#include "depend/variables.h"

enum { MAX_USES = 8, MAX_BLOCKS = 64 };

/* An array of the program's own has its name in its tag. */
bool find_sites(Temporary *t) {
    ValueVec loads = {0}, stores = {0};
    each_ir_use (use, t->allocation) {
        LLVMValueRef address = LLVMGetUser(use), access = ir_only_user(address);
        if (ir_calls_exactly(address, "free"))
            continue;
        if (!LLVMIsAGetElementPtrInst(address) || !access || pointer_of(access) != address ||
            !is_simple_access(access) || !is_tagged_as(access, "allocated data/") ||
            loads.count + stores.count == MAX_USES)
            return false;
        vec_push(t->s.arena, LLVMIsALoadInst(access) ? &loads : &stores, access);
    }
    if (loads.count == 0 || stores.count == 0)
        return false;
    t->s.around = ir_loop_of_block(t->s.analyses, LLVMGetInstructionParent(t->allocation));
    return read_versions(&t->s, stores, &t->writer) && read_versions(&t->s, loads, &t->reader) &&
           outermost_loop(&t->writer.general) != outermost_loop(&t->reader.general) &&
           LLVMTypeOf(t->reader.general.access) ==
               LLVMTypeOf(LLVMGetOperand(t->writer.general.access, 0));
}

static bool is_in_nest(const Versions *nest, LLVMValueRef inst) {
    return is_in(outermost_loop(&nest->general), inst) || is_in_innermost(&nest->special, inst);
}

/* Parts of a descriptor that were copied along with the rest, and that nothing reads. */
static bool is_idle_copy(LLVMValueRef inst) {
    LLVMValueRef target = LLVMIsAMemCpyInst(inst) ? LLVMGetOperand(inst, 0) : NULL;
    return target && LLVMIsAAllocaInst(target) && ir_only_user(target);
}

static bool note_access(Temporary *t, LLVMValueRef inst) {
    if (!is_simple_access(inst))
        return is_idle_copy(inst) || ir_calls_exactly(inst, "malloc") ||
               !(ir_reads_memory(inst) || ir_has_side_effects(inst));
    if (underlying_object(pointer_of(inst)) == t->allocation)
        return true;
    if (LLVMIsALoadInst(inst))
        vec_push(t->s.arena, &t->loads, inst);
    else if (is_in_innermost(&t->reader.general, inst))
        vec_push(t->s.arena, &t->stores, inst);
    else
        return is_in_innermost(&t->reader.special, inst);
    return true;
}

bool find_other_accesses(Temporary *t) {
    ValueVec starts = {0};
    Map seen = {0};
    vec_push(t->s.arena, &starts, t->allocation);
    vec_each (inst, starts) {
        for (; !LLVMIsATerminatorInst(inst); inst = LLVMGetNextInstruction(inst))
            if (!note_access(t, inst))
                return false;
        if (starts.count > MAX_BLOCKS || !LLVMIsABranchInst(inst))
            return false;
        for (unsigned i = 0; i < LLVMGetNumSuccessors(inst); i++) {
            LLVMValueRef next = LLVMGetFirstInstruction(LLVMGetSuccessor(inst, i));
            if (!map_get(&seen, next) &&
                (is_in_nest(&t->reader, next) || !is_in_nest(&t->reader, inst)))
                vec_push(t->s.arena, &starts, next);
            map_put(t->s.arena, &seen, next, next);
        }
    }
    return t->stores.count > 0;
}

LLVMValueRef move_to_nest(Mover *m, LLVMValueRef value) {
    LLVMValueRef copy = map_get(&m->copies, value);
    if (copy || !LLVMIsAInstruction(value))
        return copy ?: value;
    if (!is_in(outermost_loop(m->from), value) &&
        ir_dominates(m->t->s.analyses, LLVMGetInstructionParent(value),
                     ir_loop_header(outermost_loop(m->to))))
        return value;
    if (LLVMIsAPHINode(value) || LLVMIsAAllocaInst(value) || m->copies.count > EXPRESSION_BUDGET ||
        (!is_simple_access(value) && (ir_reads_memory(value) || ir_has_side_effects(value))))
        return NULL;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!move_to_nest(m, LLVMGetOperand(value, i)))
            return NULL;
    copy = m->builder ? LLVMInstructionClone(value) : value;
    for (int i = 0; m->builder && i < LLVMGetNumOperands(value); i++)
        LLVMSetOperand(copy, i, move_to_nest(m, LLVMGetOperand(value, i)));
    if (m->builder)
        LLVMInsertIntoBuilder(m->builder, copy);
    map_put(m->t->s.arena, &m->copies, value, copy);
    return copy;
}

LLVMValueRef copy_to_site(Temporary *t, LLVMValueRef value, const Site *from, const Site *to,
                          LLVMBuilderRef builder) {
    Mover m = {t, from, to, .builder = builder};
    for (unsigned i = 0; i < from->depth; i++)
        map_put(t->s.arena, &m.copies, from->counters[i], to->counters[i]);
    if (LLVMIsAStoreInst(to->access))
        map_put(t->s.arena, &m.copies, from->access, LLVMGetOperand(to->access, 0));
    if (builder)
        LLVMPositionBuilderBefore(builder, to->access);
    return move_to_nest(&m, value);
}
