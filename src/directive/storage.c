/* Say in the IR which storage belongs to one iteration.
 *
 * Clang gives a private variable one alloca that lives through the whole loop, and gives some of
 * the body's temporaries no lifetime at all. Either would look shared between the lanes.
 *
 *     lifetime.start(t)                    loop:
 *     loop:                                    lifetime.start(t)
 *         ... t ...               =>           ... t ...
 *     lifetime.end(t)                          lifetime.end(t)
 *
 * What cannot be said so, such as a reduction's array, is left out of what the directive vouches
 * for. */
#include "directive/marked_loop.h"

#include "bridge/memory.h"

#include <string.h>

#define LIFETIME_START "llvm.lifetime.start"
#define LIFETIME_END "llvm.lifetime.end"

typedef struct {
    LLVMValueRef start_inside; /* its lifetime.start, if that is in the loop */
    IrValues lifetime_outside;
    bool is_used_outside;
    bool stays_in_memory; /* or at least, more is done with it than to load and store it whole */
    bool is_passed;       /* to a function that may be inlined */
} Uses;

static bool calls_definition(LLVMValueRef inst) {
    LLVMValueRef callee = ir_callee(inst);
    return callee && !LLVMIsDeclaration(callee);
}

static Uses uses_of(const MarkedLoop *marked, LLVMValueRef alloca) {
    Uses uses = {0};
    each_ir_use (use, alloca) {
        LLVMValueRef user = LLVMGetUser(use);
        bool is_inside = is_in_marked_loop(marked, user);
        if (ir_calls(user, LIFETIME_START) || ir_calls(user, LIFETIME_END)) {
            if (!is_inside)
                vec_push(marked->arena, &uses.lifetime_outside, user);
            else if (ir_calls(user, LIFETIME_START))
                uses.start_inside = user;
        } else if (!ir_calls(user, MARKER_LOOP)) {
            uses.is_used_outside |= !is_inside;
            uses.is_passed |= calls_definition(user);
            uses.stays_in_memory |= !LLVMIsALoadInst(user) &&
                                    !(LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != alloca);
        }
    }
    return uses;
}

static void call_before(const MarkedLoop *marked, LLVMValueRef inst, const char *intrinsic,
                        LLVMValueRef alloca) {
    position_before(marked, inst);
    ir_build_unary(marked->builder, intrinsic, alloca);
}

static void confine_to_iteration(const MarkedLoop *marked, LLVMValueRef alloca) {
    call_before(marked, marked->marker, LIFETIME_START, alloca);
    each_ir_use (use, LLVMBasicBlockAsValue(ir_loop_header(marked->loop))) {
        LLVMValueRef branch = LLVMGetUser(use);
        if (LLVMIsAInstruction(branch) && is_in_marked_loop(marked, branch))
            call_before(marked, branch, LIFETIME_END, alloca);
    }
}

/* Whether some path from `start` loads the variable before it stores it, within one iteration. */
static bool may_be_read_unset(const MarkedLoop *marked, LLVMValueRef alloca, LLVMValueRef start) {
    Map seen = {0};
    IrValues pending = {0};
    vec_push(marked->arena, &pending, start);
    vec_each (inst, pending) {
        while (!LLVMIsATerminatorInst(inst) &&
               !(LLVMIsAStoreInst(inst) && LLVMGetOperand(inst, 1) == alloca)) {
            if (LLVMIsALoadInst(inst) && LLVMGetOperand(inst, 0) == alloca)
                return true;
            inst = LLVMGetNextInstruction(inst);
        }
        for (unsigned i = 0; LLVMIsATerminatorInst(inst) && i < LLVMGetNumSuccessors(inst); i++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(inst, i);
            if (next == ir_loop_header(marked->loop) || !ir_loop_contains(marked->loop, next) ||
                map_get(&seen, next))
                continue;
            map_put(marked->arena, &seen, next, next);
            vec_push(marked->arena, &pending, LLVMGetFirstInstruction(next));
        }
    }
    return false;
}

/* Promotion to registers ignores lifetimes. In `if (c) t = 1; if (c) use(t);` it would carry t from
 * one iteration into the next, and so it would the fields of a small object. */
static void forget_value(const MarkedLoop *marked, LLVMValueRef alloca, const Uses *uses,
                         LLVMValueRef start) {
    enum { MAX_BYTES = 128 };
    LLVMTypeRef type = LLVMGetAllocatedType(alloca);
    uint64_t bytes = ir_static_alloca_bytes(alloca);
    if (uses->stays_in_memory ? bytes > MAX_BYTES : !may_be_read_unset(marked, alloca, start))
        return;
    position_before(marked, LLVMGetNextInstruction(start));
    /* A store of an undefined value would not last until the function is inlined. */
    if (uses->is_passed && marked->values[MARK_SAFELEN] &&
        LLVMGetTypeKind(type) != LLVMArrayTypeKind &&
        !ir_has_attribute(marked->function, "sanitize_memory"))
        LLVMBuildMemSet(marked->builder, alloca,
                        LLVMConstNull(LLVMInt8TypeInContext(marked->context)),
                        LLVMConstInt(LLVMInt64TypeInContext(marked->context), bytes, false),
                        LLVMGetAlignment(alloca));
    else
        LLVMSetAlignment(LLVMBuildStore(marked->builder, LLVMGetUndef(type), alloca),
                         LLVMGetAlignment(alloca));
}

static void separate_variable(MarkedLoop *marked, MarkedVariable variable,
                              const Map *alloca_order) {
    bool is_fixed_alloca = map_get(alloca_order, variable.address);
    Uses uses = is_fixed_alloca ? uses_of(marked, variable.address) : (Uses){0};
    bool is_private = is_fixed_alloca && variable.role == MARK_PRIVATE && !uses.is_used_outside;

    if (is_fixed_alloca && !uses.stays_in_memory && variable.role != MARK_POINTEE) {
        if (is_private)
            forget_value(marked, variable.address, &uses, marked->marker);
    } else if (!is_private) {
        find_accesses_through(marked, variable.address, &marked->serial);
    } else if (!uses.start_inside) {
        vec_each (call, uses.lifetime_outside)
            LLVMInstructionEraseFromParent(call);
        confine_to_iteration(marked, variable.address);
        forget_value(marked, variable.address, &uses, marked->marker);
    }
}

static void separate_local(const MarkedLoop *marked, LLVMValueRef alloca) {
    Uses uses = uses_of(marked, alloca);
    if (uses.stays_in_memory && !uses.start_inside)
        confine_to_iteration(marked, alloca);
    else if (uses.start_inside)
        forget_value(marked, alloca, &uses, uses.start_inside);
}

Map number_allocas(Arena *arena, LLVMValueRef function) {
    Map order = {0};
    each_ir_inst (inst, LLVMGetEntryBasicBlock(function)) {
        if (!LLVMIsAAllocaInst(inst) || !LLVMIsAConstantInt(LLVMGetOperand(inst, 0)))
            continue;
        unsigned *position = NEW(arena, unsigned);
        *position = order.count;
        map_put(arena, &order, inst, position);
    }
    return order;
}

void separate_storage(MarkedLoop *marked, const Map *alloca_order) {
    vec_each (variable, marked->variables)
        if (variable.role == MARK_PRIVATE || variable.role == MARK_CARRIED ||
            variable.role == MARK_POINTEE)
            separate_variable(marked, variable, alloca_order);

    const unsigned *body_start = map_get(alloca_order, marked->values[MARK_BODY_START]);
    Map seen = {0};
    vec_each (inst, marked->insts) {
        for (int i = 0; body_start && i < LLVMGetNumOperands(inst); i++) {
            LLVMValueRef operand = LLVMGetOperand(inst, i);
            const unsigned *position = map_get(alloca_order, operand);
            if (!position || *position <= *body_start || map_get(&seen, operand))
                continue;
            map_put(marked->arena, &seen, operand, operand);
            separate_local(marked, operand);
        }
    }
}
