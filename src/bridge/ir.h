/* Conveniences over LLVM-C that every pass wants. */
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>
#include <string.h>

/* These read the next element only after the body has run, so the body must not erase this one. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define each_function(function, module)                                                            \
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;                           \
         function = LLVMGetNextFunction(function))
#define each_ir_block(block, function)                                                             \
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;                        \
         block = LLVMGetNextBasicBlock(block))
#define each_ir_inst(inst, block)                                                                  \
    for (LLVMValueRef inst = LLVMGetFirstInstruction(block); inst;                                 \
         inst = LLVMGetNextInstruction(inst))
#define each_ir_phi(phi, block)                                                                    \
    for (LLVMValueRef phi = LLVMGetFirstInstruction(block); LLVMIsAPHINode(phi);                   \
         phi = LLVMGetNextInstruction(phi))
#define each_ir_use(use, value)                                                                    \
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
// NOLINTEND(bugprone-macro-parentheses)

static inline const char *ir_name(LLVMValueRef value) {
    size_t length;
    return LLVMGetValueName2(value, &length);
}

static inline LLVMContextRef ir_context(LLVMValueRef value) {
    return LLVMGetTypeContext(LLVMTypeOf(value));
}

static inline LLVMValueRef ir_function_of(LLVMValueRef inst) {
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(inst));
}

static inline bool ir_has_opcode(LLVMValueRef value, LLVMOpcode opcode) {
    return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == opcode;
}

static inline bool type_is_integer(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind;
}

static inline bool type_is_bool(LLVMTypeRef type) {
    return type_is_integer(type) && LLVMGetIntTypeWidth(type) == 1;
}

static inline bool type_is_pointer(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

static inline bool type_is_void(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMVoidTypeKind;
}

static inline bool type_is_float(LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

static inline bool is_fortran_module(LLVMModuleRef module) {
    size_t length;
    return strcmp(LLVMGetSourceFileName(module, &length), "FIRModule") == 0;
}

/* Null unless the value has exactly one use. */
static inline LLVMValueRef ir_only_user(LLVMValueRef value) {
    LLVMUseRef use = LLVMGetFirstUse(value);
    return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

/* Whether the function's code goes into this module's object. */
static inline bool ir_is_emitted(LLVMValueRef function) {
    return !LLVMIsDeclaration(function) &&
           LLVMGetLinkage(function) != LLVMAvailableExternallyLinkage;
}

static inline unsigned ir_attribute_kind(const char *name) {
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

static inline bool ir_has_attribute(LLVMValueRef function, const char *name) {
    return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                       ir_attribute_kind(name));
}

static inline void ir_add_call_attribute(LLVMValueRef call, const char *name) {
    LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                             LLVMCreateEnumAttribute(ir_context(call), ir_attribute_kind(name), 0));
}

static inline bool ir_is_restricted(LLVMValueRef parameter) {
    LLVMValueRef function = LLVMGetParamParent(parameter);
    unsigned index = 0;
    while (LLVMGetParam(function, index) != parameter)
        index++;
    return LLVMGetEnumAttributeAtIndex(function, index + 1, ir_attribute_kind("noalias"));
}

/* The block at the same place in a copy of its function. */
static inline LLVMBasicBlockRef ir_block_in_copy(LLVMValueRef copy, LLVMBasicBlockRef block) {
    LLVMBasicBlockRef found = LLVMGetFirstBasicBlock(copy);
    while ((block = LLVMGetPreviousBasicBlock(block)))
        found = LLVMGetNextBasicBlock(found);
    return found;
}

/* Which of a phi's operands comes from a block. One must. */
static inline unsigned ir_incoming_index(LLVMValueRef phi, LLVMBasicBlockRef from) {
    unsigned index = 0;
    while (LLVMGetIncomingBlock(phi, index) != from)
        index++;
    return index;
}

static inline LLVMValueRef ir_incoming_value(LLVMValueRef phi, LLVMBasicBlockRef from) {
    return LLVMGetIncomingValue(phi, ir_incoming_index(phi, from));
}

static inline void ir_add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef from) {
    LLVMAddIncoming(phi, &value, &from, 1);
}

/* Leaves the phis of both targets as they are. */
static inline void ir_redirect(LLVMValueRef terminator, LLVMBasicBlockRef old,
                               LLVMBasicBlockRef to) {
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
        if (LLVMGetSuccessor(terminator, i) == old)
            LLVMSetSuccessor(terminator, i, to);
}

/* LLVMBuildKIND with the `builder` of `owner`, and no name for the result. */
#define BUILD(owner, Kind, ...) LLVMBuild##Kind((owner)->builder, __VA_ARGS__, "")

static inline LLVMValueRef ir_load_variable(LLVMBuilderRef builder, LLVMValueRef alloca) {
    return LLVMBuildLoad2(builder, LLVMGetAllocatedType(alloca), alloca, "");
}

static inline unsigned intrinsic_id(const char *name) {
    return LLVMLookupIntrinsicID(name, strlen(name));
}

/* `name` has no suffix for the types by which the intrinsic is overloaded. */
static inline LLVMValueRef ir_build_intrinsic(LLVMBuilderRef builder, const char *name,
                                              LLVMTypeRef *overloads, unsigned overload_count,
                                              LLVMValueRef *arguments, unsigned count) {
    LLVMModuleRef module =
        LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    LLVMValueRef callee =
        LLVMGetIntrinsicDeclaration(module, intrinsic_id(name), overloads, overload_count);
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, arguments, count, "");
}

/* For one whose only argument has the type by which it is overloaded. */
static inline LLVMValueRef ir_build_unary(LLVMBuilderRef builder, const char *name,
                                          LLVMValueRef argument) {
    return ir_build_intrinsic(builder, name, (LLVMTypeRef[]){LLVMTypeOf(argument)}, 1, &argument,
                              1);
}

/* Whether `inst` is a call of a function whose name starts with `prefix`. */
static inline bool ir_calls(LLVMValueRef inst, const char *prefix) {
    return LLVMIsACallInst(inst) &&
           strncmp(ir_name(LLVMGetCalledValue(inst)), prefix, strlen(prefix)) == 0;
}

/* The function that a call or an invoke names; null for an indirect one, and for anything else. */
static inline LLVMValueRef ir_callee(LLVMValueRef inst) {
    bool is_call = LLVMIsACallInst(inst) || LLVMIsAInvokeInst(inst);
    return is_call ? LLVMIsAFunction(LLVMGetCalledValue(inst)) : NULL;
}

static inline bool ir_calls_exactly(LLVMValueRef inst, const char *name) {
    return LLVMIsACallInst(inst) && strcmp(ir_name(LLVMGetCalledValue(inst)), name) == 0;
}

/* The value of a function's attribute, or null. */
static inline const char *ir_string_attribute(LLVMValueRef function, const char *name) {
    unsigned length = strlen(name);
    LLVMAttributeRef found =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, length);
    return found ? LLVMGetStringAttributeValue(found, &length) ?: "" : NULL;
}

static inline void ir_set_string_attribute(LLVMValueRef function, const char *name,
                                           const char *value) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMAddAttributeAtIndex(
        function, LLVMAttributeFunctionIndex,
        LLVMCreateStringAttribute(context, name, strlen(name), value, strlen(value)));
}
