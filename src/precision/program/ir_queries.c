/* Small questions about LLVM IR that several stages ask. */
#include "precision/program/program.h"

#include <llvm-c/DebugInfo.h>

const char *callee_name(LLVMValueRef instruction) {
    LLVMValueRef callee = ir_callee(instruction);
    return callee ? ir_name(callee) : "";
}

IrValueVec users_of(Arena *arena, LLVMValueRef value) {
    IrValueVec users = {0};
    each_ir_use (use, value)
        if (users.count == 0 || vec_last(users) != LLVMGetUser(use))
            vec_push(arena, &users, LLVMGetUser(use));
    return users;
}

IrValueVec calls_to(const Program *program, const char *names) {
    IrValueVec calls = {0};
    each_function (function, program->module) {
        if (!is_one_of(ir_name(function), names))
            continue;
        IrValueVec users = users_of(program->arena, function);
        vec_each_reversed (user, users)
            if (LLVMIsACallInst(user) && LLVMGetCalledValue(user) == function)
                vec_push(program->arena, &calls, user);
    }
    return calls;
}

LLVMValueRef declare_function(const Program *program, const char *name, LLVMTypeRef type) {
    return LLVMGetNamedFunction(program->module, name)
               ?: LLVMAddFunction(program->module, name, type);
}

void build_before(const Program *program, LLVMValueRef instruction) {
    LLVMPositionBuilderBefore(program->builder, instruction);
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
    LLVMMetadataRef scope = LLVMGetSubprogram(ir_function_of(instruction));
    /* A call that can be inlined must have a location, if its function has one. */
    if (!location && scope)
        location = LLVMDIBuilderCreateDebugLocation(program->context, 0, 0, scope, NULL);
    LLVMSetCurrentDebugLocation2(program->builder, location);
}

void erase_function(const Program *program, LLVMValueRef function) {
    analyses_invalidate(program->analyses, function);
    LLVMDeleteFunction(function);
}

bool is_internal(LLVMValueRef global) {
    LLVMLinkage linkage = LLVMGetLinkage(global);
    return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

bool is_aggregate_type(LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind;
}

void set_type(Node *node, LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    node->type = type;
    node->is_real = is_real_type(type);
    node->is_pointer = is_pointer_type(type) || is_aggregate_type(type);
    node->bits = kind == LLVMFloatTypeKind ? 32 : kind == LLVMDoubleTypeKind ? 64 : 0;
    if (kind == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) <= 64)
        node->bits = LLVMGetIntTypeWidth(type);
}

bool is_number_type(LLVMTypeRef type) {
    return is_real_type(type) ||
           (LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) <= 64);
}

static bool is_plain_access(LLVMValueRef user, LLVMValueRef slot) {
    LLVMTypeRef type = LLVMGetAllocatedType(slot);
    if (LLVMIsALoadInst(user))
        return LLVMTypeOf(user) == type && !LLVMGetVolatile(user);
    return LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != slot &&
           LLVMTypeOf(LLVMGetOperand(user, 0)) == type && !LLVMGetVolatile(user);
}

bool fits_in_register(Program *program, LLVMValueRef slot) {
    if (!LLVMIsAAllocaInst(slot) || !LLVMIsAConstantInt(LLVMGetOperand(slot, 0)))
        return false;
    IrValueVec users = users_of(program->arena, slot);
    vec_each (user, users)
        if (!is_plain_access(user, slot) &&
            !is_one_of(callee_name(user), "llvm.lifetime.* llvm.var.annotation*"))
            return false;
    LLVMTypeRef type = LLVMGetAllocatedType(slot);
    return is_number_type(type) || is_pointer_type(type);
}

bool lacks_long_multiply(LLVMModuleRef module) {
    return is_one_of(LLVMGetTarget(module), "thumbv6m* thumbv8m.base*");
}
