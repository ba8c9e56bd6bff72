/* lastprivate(conditional: x): after the loop, x holds what the latest iteration assigned to it, or
 * its old value if none did. The front end has left x shared, and the loop gets a copy here.
 *
 * On one thread, x is the copy after the loop, if any iteration assigned it. Where threads share
 * the iterations, each remembers which iteration assigned last, and offers its value when it leaves
 * the loop:
 *
 *     latest = -1, done = 0
 *     for (each iteration i of this chunk) { done++; if (...) { copy = ...; latest = i; } }
 *     weft.last.offer(&x, &copy, sizeof x, latest, done, last iteration)
 */
#include "directive/marked_loop.h"

#include <llvm-c/IRReader.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Target.h>
#include <string.h>

#define OFFER "weft.last.offer"

/* The latest iteration offered so far is kept in a list of {next, variable, latest, done}. An entry
 * goes once all iterations are done, so no barrier is needed. */
static const char offer_source[] =
    "%%entry = type {ptr, ptr, i64, i64}\n"
    "@list = internal global ptr null\n"
    "@lock = internal global [8 x i32] zeroinitializer, align 8\n"
    "declare i32 @__kmpc_global_thread_num(ptr)\n"
    "declare void @__kmpc_critical(ptr, i32, ptr)\n"
    "declare void @__kmpc_end_critical(ptr, i32, ptr)\n"
    "declare ptr @malloc(i%1$u)\n"
    "declare void @free(ptr)\n"
    "define void @" OFFER
    "(ptr %%x, ptr %%copy, i64 %%size, i64 %%latest, i64 %%done, i64 %%last) nounwind noinline {\n"
    "start:\n"
    "  %%is_idle = icmp eq i64 %%done, 0\n"
    "  br i1 %%is_idle, label %%return, label %%enter\n"
    "enter:\n"
    "  %%thread = call i32 @__kmpc_global_thread_num(ptr null)\n"
    "  call void @__kmpc_critical(ptr null, i32 %%thread, ptr @lock)\n"
    "  br label %%search\n"
    "search:\n"
    "  %%link = phi ptr [@list, %%enter], [%%old, %%compare]\n"
    "  %%old = load ptr, ptr %%link\n"
    "  %%is_end = icmp eq ptr %%old, null\n"
    "  br i1 %%is_end, label %%allocate, label %%compare\n"
    "compare:\n"
    "  %%owner.at = getelementptr %%entry, ptr %%old, i32 0, i32 1\n"
    "  %%owner = load ptr, ptr %%owner.at\n"
    "  %%is_ours = icmp eq ptr %%owner, %%x\n"
    "  br i1 %%is_ours, label %%update, label %%search\n"
    "allocate:\n"
    "  %%new = call ptr @malloc(i%1$u 32)\n"
    "  %%has_failed = icmp eq ptr %%new, null\n"
    "  br i1 %%has_failed, label %%fail, label %%append\n"
    "fail:\n"
    "  call void @llvm.trap()\n"
    "  unreachable\n"
    "append:\n"
    "  %%first = insertvalue %%entry {ptr null, ptr null, i64 -1, i64 0}, ptr %%x, 1\n"
    "  store %%entry %%first, ptr %%new\n"
    "  store ptr %%new, ptr %%link\n"
    "  br label %%update\n"
    "update:\n"
    "  %%ours = phi ptr [%%old, %%compare], [%%new, %%append]\n"
    "  %%best.at = getelementptr %%entry, ptr %%ours, i32 0, i32 2\n"
    "  %%best = load i64, ptr %%best.at\n"
    "  %%wins = icmp sgt i64 %%latest, %%best\n"
    "  br i1 %%wins, label %%assign, label %%count\n"
    "assign:\n"
    "  store i64 %%latest, ptr %%best.at\n"
    "  call void @llvm.memcpy.p0.p0.i64(ptr %%x, ptr %%copy, i64 %%size, i1 false)\n"
    "  br label %%count\n"
    "count:\n"
    "  %%sum.at = getelementptr %%entry, ptr %%ours, i32 0, i32 3\n"
    "  %%before = load i64, ptr %%sum.at\n"
    "  %%sum = add i64 %%before, %%done\n"
    "  store i64 %%sum, ptr %%sum.at\n"
    "  %%is_over = icmp ugt i64 %%sum, %%last\n"
    "  br i1 %%is_over, label %%remove, label %%leave\n"
    "remove:\n"
    "  %%next = load ptr, ptr %%ours\n"
    "  store ptr %%next, ptr %%link\n"
    "  call void @free(ptr %%ours)\n"
    "  br label %%leave\n"
    "leave:\n"
    "  call void @__kmpc_end_critical(ptr null, i32 %%thread, ptr @lock)\n"
    "  br label %%return\n"
    "return:\n"
    "  ret void\n"
    "}\n";

static LLVMValueRef offer_function(const MarkedLoop *marked) {
    LLVMValueRef offer = LLVMGetNamedFunction(marked->module, OFFER);
    if (offer)
        return offer;
    unsigned pointer_bits = 8 * LLVMPointerSize(LLVMGetModuleDataLayout(marked->module));
    const char *source = arena_format(marked->arena, offer_source, pointer_bits);
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(source, strlen(source), OFFER);
    LLVMModuleRef library;
    bool discards_names = LLVMContextShouldDiscardValueNames(marked->context);
    LLVMContextSetDiscardValueNames(marked->context, false);
    LLVMParseIRInContext2(marked->context, buffer, &library, NULL);
    LLVMContextSetDiscardValueNames(marked->context, discards_names);
    LLVMDisposeMemoryBuffer(buffer);
    LLVMSetTarget(library, LLVMGetTarget(marked->module));
    LLVMSetDataLayout(library, LLVMGetDataLayoutStr(marked->module));
    LLVMLinkModules2(marked->module, library);
    offer = LLVMGetNamedFunction(marked->module, OFFER);
    LLVMSetLinkage(offer, LLVMInternalLinkage);
    return offer;
}

static LLVMValueRef new_local(const MarkedLoop *marked, LLVMTypeRef type) {
    position_before(marked, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(marked->function)));
    return LLVMBuildAlloca(marked->builder, type, "last");
}

static LLVMValueRef new_copy(const MarkedLoop *marked, unsigned size) {
    LLVMValueRef copy =
        new_local(marked, LLVMArrayType2(LLVMInt8TypeInContext(marked->context), size));
    LLVMSetAlignment(copy, 16);
    return copy;
}

/* Makes the loop use `copy` for the variable, and returns the stores that assign to it. */
static IrValues redirect(const MarkedLoop *marked, LLVMValueRef address, LLVMValueRef copy) {
    IrValues assignments = {0};
    vec_each (inst, marked->insts) {
        for (int i = 0; i < LLVMGetNumOperands(inst); i++) {
            LLVMValueRef operand = LLVMGetOperand(inst, i);
            if (is_same_address(operand, address)) {
                LLVMSetOperand(inst, i, copy);
            } else if (LLVMIsAConstantExpr(operand) &&
                       LLVMGetConstOpcode(operand) == LLVMGetElementPtr &&
                       LLVMGetOperand(operand, 0) == address) {
                /* The imaginary part of a global. */
                LLVMValueRef indices[] = {LLVMGetOperand(operand, 1),
                                          LLVMGetOperand(operand, LLVMGetNumOperands(operand) - 1)};
                position_before(marked, inst);
                LLVMSetOperand(inst, i,
                               LLVMBuildGEP2(marked->builder, LLVMGetGEPSourceElementType(operand),
                                             copy, indices, LLVMGetNumOperands(operand) - 1, ""));
            }
        }
        LLVMValueRef target = LLVMIsAStoreInst(inst) ? LLVMGetOperand(inst, 1) : NULL;
        if (target &&
            (LLVMIsAGetElementPtrInst(target) ? LLVMGetOperand(target, 0) : target) == copy)
            vec_push(marked->arena, &assignments, inst);
    }
    return assignments;
}

static LLVMValueRef loop_end(const MarkedLoop *marked) {
    return LLVMGetFirstInstruction(LLVMGetSuccessor(loop_test(marked), 1));
}

static void copy_bytes(const MarkedLoop *marked, LLVMValueRef to, LLVMValueRef from,
                       unsigned size) {
    LLVMBuildMemCpy(marked->builder, to, 1, from, 1,
                    LLVMConstInt(LLVMInt64TypeInContext(marked->context), size, false));
}

/* Whether no other thread can see the variable. */
static bool is_unshared(LLVMValueRef address) {
    each_ir_use (use, address) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsALoadInst(user) && !LLVMIsAIntrinsicInst(user) && !ir_calls(user, MARKER_LOOP) &&
            !(LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != address))
            return false;
    }
    return LLVMIsAAllocaInst(address);
}

/* An assignment to one part of a complex number counts. */
static bool is_read(LLVMValueRef address) {
    each_ir_use (use, address) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsAStoreInst(user) && !ir_calls(user, MARKER_LOOP))
            return true;
    }
    return false;
}

/* Where the value goes is chosen without a branch, since the analyses of the graph are in use. */
static LLVMValueRef address_if_assigned(const MarkedLoop *marked, MarkedVariable variable,
                                        IrValues assignments) {
    LLVMBuilderRef b = marked->builder;
    LLVMTypeRef flag = LLVMInt1TypeInContext(marked->context);
    LLVMValueRef is_assigned = new_local(marked, flag), nowhere = new_copy(marked, variable.size);
    position_before(marked, loop_entry(marked));
    LLVMBuildStore(b, LLVMConstNull(flag), is_assigned);
    vec_each (assignment, assignments) {
        position_before(marked, assignment);
        LLVMBuildStore(b, LLVMConstAllOnes(flag), is_assigned);
    }
    position_before(marked, loop_end(marked));
    return LLVMBuildSelect(b, LLVMBuildLoad2(b, flag, is_assigned, ""),
                           recompute(marked, variable.address), nowhere, "");
}

/* A variable that other threads may be using is touched only if the source touches it. */
static void write_back(const MarkedLoop *marked, MarkedVariable variable, LLVMValueRef copy,
                       IrValues assignments) {
    bool is_ours = is_unshared(variable.address);
    position_before(marked, loop_entry(marked));
    if (is_ours || is_read(copy))
        copy_bytes(marked, copy, recompute(marked, variable.address), variable.size);
    position_before(marked, loop_end(marked));
    LLVMValueRef target =
        is_ours ? variable.address : address_if_assigned(marked, variable, assignments);
    copy_bytes(marked, target, copy, variable.size);
}

static void offer_at_end(const MarkedLoop *marked, MarkedVariable variable, LLVMValueRef copy,
                         IrValues assignments) {
    LLVMBuilderRef b = marked->builder;
    LLVMTypeRef i64 = LLVMInt64TypeInContext(marked->context);
    LLVMValueRef latest = new_local(marked, i64), done = new_local(marked, i64);
    LLVMValueRef last = new_local(marked, i64), offered = new_copy(marked, variable.size);

    position_before(marked, loop_entry(marked));
    LLVMBuildStore(b, LLVMConstAllOnes(i64), latest);
    LLVMBuildStore(b, LLVMConstNull(i64), done);
    LLVMBuildStore(b, LLVMConstNull(i64), last);

    position_before(marked, marked->marker);
    LLVMValueRef iteration = LLVMBuildZExtOrBitCast(b, marked->values[MARK_ITERATION], i64, "");
    LLVMBuildStore(
        b, LLVMBuildAdd(b, LLVMBuildLoad2(b, i64, done, ""), LLVMConstInt(i64, 1, false), ""),
        done);
    LLVMBuildStore(b, LLVMBuildZExtOrBitCast(b, marked->values[MARK_LAST_ITERATION], i64, ""),
                   last);
    vec_each (assignment, assignments) {
        position_before(marked, assignment);
        LLVMBuildStore(b, iteration, latest);
    }

    /* Offering a second copy lets the first live in a register. */
    position_before(marked, loop_end(marked));
    copy_bytes(marked, offered, copy, variable.size);
    LLVMValueRef offer = offer_function(marked);
    LLVMValueRef arguments[] = {
        recompute(marked, variable.address),     offered,
        LLVMConstInt(i64, variable.size, false), LLVMBuildLoad2(b, i64, latest, ""),
        LLVMBuildLoad2(b, i64, done, ""),        LLVMBuildLoad2(b, i64, last, "")};
    LLVMBuildCall2(b, LLVMGlobalGetValueType(offer), offer, arguments, COUNT_OF(arguments), "");
}

void keep_conditional_last_values(MarkedLoop *marked) {
    for (unsigned i = 0; i < marked->variables.count; i++) {
        MarkedVariable variable = marked->variables.items[i];
        if (variable.role != MARK_CONDITIONAL)
            continue;
        LLVMValueRef copy = new_copy(marked, variable.size);
        IrValues assignments = redirect(marked, variable.address, copy);
        if (marked->values[MARK_ITERATION])
            offer_at_end(marked, variable, copy, assignments);
        else
            write_back(marked, variable, copy, assignments);
        marked->variables.items[i] = (MarkedVariable){MARK_CARRIED, copy, variable.size};
    }
}
