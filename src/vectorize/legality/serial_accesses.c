/* Find what lanes must run one after another, from its first instruction to its last:
 *
 *   - Calls that come in pairs, such as a lock and its release, or the guard of a static local.
 *     Lane by lane, every lane would take the lock before any gave it back.
 *   - An `omp atomic` with no threads, whose accesses directive/atomics.c has made unordered.
 *
 * Nothing says which calls are a pair, so this goes by their look: two different functions that may
 * synchronize, one after the other, about something that iterations may share. A wrong guess costs
 * only speed. */
#include "vectorize/legality/serial_accesses.h"

#include "bridge/ir.h"
#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "bridge/scev.h"
#include "depend/loops.h"
#include "formats/loop_properties.h"
#include "plan/import.h"
#include "plan/vector_abi.h"
#include "vectorize/pass/request.h"

typedef struct {
    Arena *arena;
    Analyses *analyses;
    IrLoop *loop;
} Finder;

static LLVMAtomicOrdering ordering_of(LLVMValueRef inst) {
    if (LLVMIsAAtomicCmpXchgInst(inst))
        return LLVMGetCmpXchgSuccessOrdering(inst);
    return LLVMIsALoadInst(inst) || LLVMIsAStoreInst(inst) || LLVMIsAAtomicRMWInst(inst)
               ? LLVMGetOrdering(inst)
               : LLVMAtomicOrderingNotAtomic;
}

/* No two iterations have the same one. */
static bool is_own_address(const Finder *finder, LLVMValueRef pointer) {
    LLVMValueRef object = underlying_object(pointer);
    for (LLVMUseRef use = LLVMIsAAllocaInst(object) ? LLVMGetFirstUse(object) : NULL; use;
         use = LLVMGetNextUse(use)) {
        if (ir_calls(LLVMGetUser(use), "llvm.lifetime.start") &&
            is_in(finder->loop, LLVMGetUser(use)))
            return true;
    }
    LLVMValueRef function = ir_loop_function(finder->loop);
    Scev *address = scev_of(evolution_of(finder->analyses, function), pointer);
    return induction_of(address, finder->loop).step;
}

/* The lock would be an atomic operation's address, or be named by a call's first argument. */
static bool may_name_lock(const Finder *finder, LLVMValueRef inst) {
    if (LLVMIsACallInst(inst) && LLVMGetNumArgOperands(inst) == 0)
        return true;
    LLVMValueRef subject = LLVMGetOperand(inst, LLVMIsAStoreInst(inst) != NULL);
    return type_is_pointer(LLVMTypeOf(subject)) ? !is_own_address(finder, subject)
                                                : type_is_integer(LLVMTypeOf(subject));
}

static bool may_synchronize(const Finder *finder, LLVMValueRef inst) {
    if (!LLVMIsACallInst(inst))
        return ordering_of(inst) > LLVMAtomicOrderingMonotonic;
    if (LLVMIsAIntrinsicInst(inst) || !ir_writes_memory(inst) || ir_calls(inst, "__ubsan_") ||
        ir_calls(inst, "_FortranA"))
        return false;
    const char *library = ir_library_function(finder->analyses, inst);
    if (library)
        return strstr(library, "guard") || strstr(library, "lock");
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(inst));
    return !callee ||
           !(ir_has_attribute(callee, "nosync") || ir_has_attribute(callee, "noreturn") ||
             variants_of(finder->arena, callee, NULL).count > 0);
}

/* Whether one iteration can run `first` and then `second`. */
static bool leads_to(const Finder *finder, LLVMValueRef first, LLVMValueRef second) {
    for (LLVMValueRef inst = first; inst; inst = LLVMGetNextInstruction(inst))
        if (inst == second)
            return true;
    VEC(LLVMBasicBlockRef) pending = {0};
    Map seen = {0};
    vec_push(finder->arena, &pending, LLVMGetInstructionParent(first));
    vec_each (block, pending) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(terminator, i);
            if (next == ir_loop_header(finder->loop) || !ir_loop_contains(finder->loop, next) ||
                map_get(&seen, next))
                continue;
            map_put(finder->arena, &seen, next, next);
            vec_push(finder->arena, &pending, next);
        }
    }
    return map_get(&seen, LLVMGetInstructionParent(second));
}

typedef struct {
    LLVMValueRef inst;
    LLVMValueRef action; /* the callee, or the instruction itself if it is no call */
    bool is_paired;
} Step;

static ValueVec find_serial_accesses(const Finder *finder) {
    ValueVec found = {0};
    VEC(Step) steps = {0};
    each_loop_block (block, finder->loop) {
        each_ir_inst (inst, block) {
            if (ordering_of(inst) == LLVMAtomicOrderingUnordered)
                vec_push(finder->arena, &found, inst);
            else if (may_synchronize(finder, inst) && may_name_lock(finder, inst))
                vec_push(
                    finder->arena, &steps,
                    (Step){inst, LLVMIsACallInst(inst) ? LLVMGetCalledValue(inst) : inst, false});
        }
    }
    for (unsigned i = 0; i < steps.count; i++) {
        for (unsigned j = 0; j < steps.count; j++) {
            Step *first = &steps.items[i], *second = &steps.items[j];
            if (!(first->is_paired && second->is_paired) && first->action != second->action &&
                leads_to(finder, first->inst, second->inst))
                first->is_paired = second->is_paired = true;
        }
    }
    vec_each (step, steps)
        if (step.is_paired)
            vec_push(finder->arena, &found, step.inst);
    return found;
}

bool mark_serial_accesses(Analyses *analyses, IrLoop *loop) {
    Request request = read_request(loop);
    if (!is_vouched(&request) && !request.ignores_unproven)
        return false;
    Finder finder = {arena_new(), analyses, loop};
    ValueVec found = find_serial_accesses(&finder);
    LLVMMetadataRef group = request.serial_group;
    if (found.count > 0 && !group) {
        LLVMContextRef context = LLVMGetValueContext(found.items[0]);
        group = access_group_new(context);
        ir_loop_set_id(loop,
                       loop_id_with(context, ir_loop_id(loop), LOOP_SERIAL_ACCESSES, &group, 1));
    }
    vec_each (inst, found)
        access_group_add(group, inst);
    arena_free(finder.arena);
    return found.count > 0;
}
