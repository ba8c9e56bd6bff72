/* Keep LLVM from dropping a store that a `longjmp` would leave for the program to see.
 *
 *     void f(int *restrict status) { *status = 0; check(); *status = 1; }
 *
 * The call cannot read through the pointer, and in C it cannot throw, so LLVM takes the first store
 * for dead. While a pass runs that would drop or sink it, such a store is volatile. */
#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "depend/loops.h"
#include "depend/recursion.h"
#include "depend/walker.h"
#include "repair/repair.h"

enum { IS_VOLATILE_OPERAND = 3 }; /* of memset, memcpy and memmove */

static const char MARK[] = "weft.held_for_jump";

/* A function that LLVM knows not to synchronize calls nothing that it does not know. */
static bool may_jump(Analyses *analyses, LLVMValueRef inst) {
    if (!LLVMIsACallInst(inst) || !ir_writes_memory(inst))
        return false;
    LLVMValueRef callee = LLVMGetCalledValue(inst);
    if (!LLVMIsAFunction(callee))
        return !LLVMIsAInlineAsm(callee);
    return !LLVMIsAIntrinsicInst(inst) && !ir_has_attribute(callee, "willreturn") &&
           !ir_has_attribute(callee, "nosync") && !is_library_leaf(analyses, inst);
}

/* A struct that is returned or passed by value is gone after a jump. */
static bool has_restricted_parameter(LLVMValueRef function) {
    for (unsigned i = 1; i <= LLVMCountParams(function); i++)
        if (LLVMGetEnumAttributeAtIndex(function, i, ir_attribute_kind("noalias")) &&
            !LLVMGetEnumAttributeAtIndex(function, i, ir_attribute_kind("sret")) &&
            !LLVMGetEnumAttributeAtIndex(function, i, ir_attribute_kind("byval")))
            return true;
    return false;
}

/* Null for anything else than a write that LLVM may drop. */
static LLVMValueRef place_written(LLVMValueRef inst) {
    if (LLVMIsAMemIntrinsic(inst))
        return LLVMIsNull(LLVMGetOperand(inst, IS_VOLATILE_OPERAND)) ? LLVMGetOperand(inst, 0)
                                                                     : NULL;
    return LLVMIsAStoreInst(inst) && is_simple_access(inst) ? pointer_of(inst) : NULL;
}

/* The parameter of an inlined function has become a scope. */
static bool is_restricted_write(LLVMValueRef inst, bool has_parameter) {
    LLVMValueRef place = place_written(inst), object = place ? underlying_object(place) : NULL;
    if (!object || LLVMIsAAllocaInst(object))
        return false;
    if (md_attached(inst, md_kind(ir_context(inst), "alias.scope")))
        return true;
    return has_parameter &&
           (LLVMIsAArgument(object) ? ir_is_restricted(object)
                                    : !LLVMIsAConstant(object) && !LLVMIsALoadInst(object));
}

static void set_held(LLVMValueRef write, bool is_held) {
    LLVMContextRef context = ir_context(write);
    if (LLVMIsAStoreInst(write))
        LLVMSetVolatile(write, is_held);
    else
        LLVMSetOperand(write, IS_VOLATILE_OPERAND,
                       LLVMConstInt(LLVMInt1TypeInContext(context), is_held, false));
    md_attach(write, md_kind(context, MARK),
              is_held ? LLVMMDNodeInContext2(context, NULL, 0) : NULL);
}

static bool may_have_restricted_writes(LLVMValueRef function) {
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    return !is_fortran_module(module) &&
           (has_restricted_parameter(function) ||
            LLVMGetNamedFunction(module, "llvm.experimental.noalias.scope.decl"));
}

void hold_stores_before_jumps(Analyses *analyses, LLVMValueRef function) {
    if (!may_have_restricted_writes(function))
        return;
    Arena *arena = arena_new();
    Walker walker = {.arena = arena};
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            if (may_jump(analyses, inst))
                walk_back_from(&walker, inst);
    bool has_parameter = has_restricted_parameter(function);
    for (LLVMValueRef inst; (inst = next_earlier(&walker));) {
        if (is_restricted_write(inst, has_parameter))
            set_held(inst, true);
        walk_back_from(&walker, inst);
    }
    arena_free(arena);
}

void release_held_stores(LLVMValueRef function) {
    if (!may_have_restricted_writes(function))
        return;
    unsigned mark = md_kind(ir_context(function), MARK);
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            if (md_attached(inst, mark))
                set_held(inst, false);
}
