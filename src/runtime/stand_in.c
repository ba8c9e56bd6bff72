#include "runtime/stand_in.h"

#include "bridge/cloning.h"
#include "support/text.h"
#include "target/function_options.h"

#include <llvm-c/Target.h>

enum { MAX_ARGUMENTS = 9 };

LLVMValueRef load_field(const StandIn *s, LLVMValueRef descriptor, unsigned at, unsigned bits) {
    LLVMTypeRef type = bits ? LLVMIntTypeInContext(s->context, bits) : LLVMTypeOf(descriptor);
    return BUILD(s, Load2, type, offset(s, descriptor, number(s, 64, at)));
}

void store_field(const StandIn *s, LLVMValueRef descriptor, unsigned at, LLVMValueRef value) {
    LLVMBuildStore(s->builder, value, offset(s, descriptor, number(s, 64, at)));
}

int rank_on_stack(LLVMValueRef descriptor, bool *has_addendum) {
    LLVMTypeRef type = LLVMIsAAllocaInst(descriptor) ? LLVMGetAllocatedType(descriptor) : NULL;
    unsigned fields =
        type && LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMCountStructElementTypes(type) : 0;
    LLVMTypeRef dimensions =
        fields > DIMENSIONS_FIELD ? LLVMStructGetTypeAtIndex(type, DIMENSIONS_FIELD) : NULL;
    bool is_array = dimensions && LLVMGetTypeKind(dimensions) == LLVMArrayTypeKind;
    *has_addendum = fields > DIMENSIONS_FIELD + 1;
    return is_array ? (int)LLVMGetArrayLength2(dimensions) : fields >= DIMENSIONS_FIELD ? 0 : -1;
}

LLVMBasicBlockRef add_block(const StandIn *s) {
    return LLVMInsertBasicBlockInContext(s->context, s->runtime, "");
}

void go_on_if(const StandIn *s, LLVMValueRef condition, LLVMBasicBlockRef otherwise) {
    LLVMBasicBlockRef next = add_block(s);
    LLVMBuildCondBr(s->builder, condition, next, otherwise);
    LLVMPositionBuilderAtEnd(s->builder, next);
}

void require(const StandIn *s, LLVMIntPredicate predicate, LLVMValueRef a, LLVMValueRef b) {
    go_on_if(s, BUILD(s, ICmp, predicate, a, b), s->runtime);
}

LLVMValueRef begin_loop(const StandIn *s) {
    LLVMBasicBlockRef before = LLVMGetInsertBlock(s->builder), header = add_block(s);
    LLVMBuildBr(s->builder, header);
    LLVMPositionBuilderAtEnd(s->builder, header);
    LLVMValueRef counter = BUILD(s, Phi, LLVMInt64TypeInContext(s->context));
    LLVMAddIncoming(counter, (LLVMValueRef[]){number(s, 64, 0)}, &before, 1);
    return counter;
}

LLVMValueRef end_loop(const StandIn *s, LLVMValueRef counter, LLVMValueRef trips) {
    LLVMValueRef next = BUILD(s, NUWAdd, counter, number(s, 64, 1));
    LLVMAddIncoming(counter, &next, (LLVMBasicBlockRef[]){LLVMGetInsertBlock(s->builder)}, 1);
    LLVMBasicBlockRef after = add_block(s);
    LLVMValueRef branch = LLVMBuildCondBr(s->builder, BUILD(s, ICmp, LLVMIntEQ, next, trips), after,
                                          LLVMGetInstructionParent(counter));
    LLVMPositionBuilderAtEnd(s->builder, after);
    return branch;
}

LLVMValueRef call_runtime_with(const StandIn *s, unsigned index, LLVMValueRef changed) {
    LLVMValueRef arguments[MAX_ARGUMENTS];
    LLVMGetParams(s->function, arguments);
    arguments[index] = changed;
    return BUILD(s, Call2, LLVMGetCalledFunctionType(s->call), LLVMGetCalledValue(s->call),
                 arguments, LLVMCountParams(s->function));
}

static void replace_call(LLVMModuleRef module, LLVMValueRef call, const Replacement *replacement) {
    StandIn s = {LLVMCreateBuilderInContext(ir_context(call)), ir_context(call), call,
                 .function = LLVMAddFunction(module, "", LLVMGetCalledFunctionType(call))};
    LLVMSetLinkage(s.function, LLVMPrivateLinkage);
    LLVMBasicBlockRef entry = LLVMAppendBasicBlockInContext(s.context, s.function, "");
    s.runtime = LLVMAppendBasicBlockInContext(s.context, s.function, "");
    LLVMPositionBuilderAtEnd(s.builder, s.runtime);
    LLVMValueRef result = call_runtime_with(&s, 0, argument(&s, 0));
    LLVMBuildRet(s.builder, type_is_void(LLVMTypeOf(result)) ? NULL : result);

    LLVMPositionBuilderAtEnd(s.builder, entry);
    replacement->build(&s);
    LLVMDisposeBuilder(s.builder);
    LLVMSetOperand(call, LLVMGetNumArgOperands(call), s.function);
    if (ir_inline_call(call))
        LLVMDeleteFunction(s.function);
}

static bool declares_any(LLVMModuleRef module, const char *prefix) {
    each_function (function, module)
        if (string_after(ir_name(function), prefix))
            return true;
    return false;
}

bool replace_runtime_calls(LLVMModuleRef module, const Replacement *replacement) {
    if (LLVMPointerSize(LLVMGetModuleDataLayout(module)) != 8 ||
        !declares_any(module, replacement->prefix))
        return false;
    Arena *arena = arena_new();
    ValueVec calls = {0};
    each_function (function, module) {
        if (ir_has_attribute(function, "optnone") || skips_pass(function, replacement->pass))
            continue;
        unsigned limit = calls.count + replacement->most_in_function;
        each_ir_block (block, function)
            each_ir_inst (inst, block)
                if (calls.count < limit && ir_calls(inst, replacement->prefix) &&
                    LLVMGetNumArgOperands(inst) <= MAX_ARGUMENTS && replacement->suits(inst))
                    vec_push(arena, &calls, inst);
    }
    vec_each (call, calls)
        replace_call(module, call, replacement);
    arena_free(arena);
    return calls.count > 0;
}
