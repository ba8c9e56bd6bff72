#include "precision/program/runtime_calls.h"

#include "bridge/modules.h"

#include <string.h>

static const unsigned char kernels[] = {
#include "precision_kernels.inc"
};

static const unsigned char checks[] = {
#include "precision_checks.inc"
};

static const unsigned char recorder[] = {
#include "precision_recorder.inc"
};

LLVMValueRef emit_runtime_call(const Program *program, const char *name, LLVMTypeRef result,
                               const LLVMValueRef *arguments, unsigned count) {
    LLVMTypeRef *types = NEW_ARRAY(program->arena, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
    return LLVMBuildCall2(program->builder, type, declare_function(program, name, type),
                          (LLVMValueRef *)arguments, count, "");
}

static void copy_attribute(LLVMValueRef to, LLVMValueRef from, const char *name) {
    unsigned length = (unsigned)strlen(name);
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(from, LLVMAttributeFunctionIndex, name, length);
    LLVMRemoveStringAttributeAtIndex(to, LLVMAttributeFunctionIndex, name, length);
    if (attribute)
        LLVMAddAttributeAtIndex(to, LLVMAttributeFunctionIndex, attribute);
}

/* The function that asks the least of the processor, since the routines serve all of them. */
static LLVMValueRef plainest_function(const Program *program) {
    LLVMValueRef plainest = NULL;
    size_t shortest = SIZE_MAX;
    each_function (function, program->module) {
        size_t length = strlen(ir_string_attribute(function, "target-features") ?: "");
        if (!LLVMIsDeclaration(function) && length < shortest &&
            !string_after(ir_name(function), "weft.")) {
            plainest = function;
            shortest = length;
        }
    }
    return plainest;
}

void link_runtime(const Program *program) {
    static const char *const inherited[] = {"target-cpu",     "target-features", "tune-cpu",
                                            "use-soft-float", "frame-pointer",   "no-builtins"};
    LLVMValueRef model = plainest_function(program);
    Map is_the_users = {0};
    each_function (function, program->module)
        if (!LLVMIsDeclaration(function))
            map_put(program->arena, &is_the_users, function, function);
    if (LLVMGetNamedFunction(program->module, "weft_ranges_write"))
        ir_link_library(program->module, recorder, sizeof recorder);
    else
        ir_link_library(program->module, kernels, sizeof kernels);
    if (calls_to(program, "weft_check_range weft_twin_*").count > 0)
        ir_link_library(program->module, checks, sizeof checks);
    /* Another file may define the handler. */
    LLVMValueRef handler = LLVMGetNamedFunction(program->module, "weft_precision_violation");
    if (handler && !LLVMIsDeclaration(handler) && !map_get(&is_the_users, handler))
        LLVMSetLinkage(handler, LLVMWeakAnyLinkage);
    each_function (function, program->module)
        if (!LLVMIsDeclaration(function) && !map_get(&is_the_users, function))
            for (unsigned i = 0; i < COUNT_OF(inherited); i++)
                copy_attribute(function, model, inherited[i]);
}

void append_literal(Text *format, const char *text) {
    for (; *text; text++)
        text_printf(format, *text == '%' ? "%%%%" : "%c", *text);
}
