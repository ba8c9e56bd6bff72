/* Under -flto, tuning waits for the link, where the whole program is in view.
 *
 * Analysis needs IR as clang emits it, so until then each function is marked `optnone`. It is right
 * all the same, should a linker without Weft get it. At the link the marks come off, and after
 * tuning the module gets the optimization that it has missed. */
#include "bridge/cloning.h"
#include "precision/import/import.h"

#include <llvm-c/Transforms/PassBuilder.h>
#include <stdlib.h>

/* Its value lists the attributes that the function had of these, which `optnone` rules out or
 * needs. */
static const char waiting[] = "weft-precision-waits";
static const char *const displaced[] = {"optnone", "noinline", "alwaysinline", "optsize",
                                        "minsize"};

/* What a file is compiled with holds at the link, unless the link says otherwise. */
static const char carried[] = "weft-precision-settings";

static void carry_settings(const Program *program, LLVMValueRef function) {
    const char *text =
        arena_format(program->arena, "%a %a", program->compared_share, program->tolerance);
    if (program->compared_share > 0 || program->tolerance > 0)
        LLVMAddTargetDependentFunctionAttr(function, carried, text);
}

static void take_settings(Program *program, LLVMValueRef function) {
    char *rest;
    double share = strtod(ir_string_attribute(function, carried) ?: "", &rest);
    program->compared_share = program->compared_share ?: share;
    program->tolerance = program->tolerance ?: strtod(rest, NULL);
    LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, carried,
                                     sizeof carried - 1);
}

static void set_attribute(LLVMValueRef function, const char *name, bool is_set) {
    unsigned kind = ir_attribute_kind(name);
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, kind);
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    if (is_set)
        LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                LLVMCreateEnumAttribute(context, kind, 0));
}

/* Nothing calls the program's own handler yet, so the link would drop it before tuning. */
static void keep_handler(const Program *program) {
    LLVMTypeRef parameters[] = {LLVMPointerTypeInContext(program->context, 0),
                                LLVMDoubleTypeInContext(program->context)};
    LLVMValueRef handler =
        declare_function(program, "weft_precision_violation",
                         LLVMFunctionType(LLVMVoidTypeInContext(program->context), parameters,
                                          COUNT_OF(parameters), false));
    if (LLVMIsDeclaration(handler))
        LLVMSetLinkage(handler, LLVMExternalWeakLinkage);
    ir_keep_symbol(handler);
}

void wait_for_link(const Program *program) {
    if (program->compared_share > 0)
        keep_handler(program);
    each_function (function, program->module) {
        /* A body that is only there to be inlined is gone by the link. */
        if (LLVMIsDeclaration(function) || ir_string_attribute(function, waiting) ||
            LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage)
            continue;
        Text had = text_new(program->arena);
        text_append(&had, "had");
        for (unsigned i = 0; i < COUNT_OF(displaced); i++) {
            if (LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                            ir_attribute_kind(displaced[i])))
                text_printf(&had, " %s", displaced[i]);
            set_attribute(function, displaced[i], is_one_of(displaced[i], "optnone noinline"));
        }
        LLVMAddTargetDependentFunctionAttr(function, waiting, text_string(&had));
        carry_settings(program, function);
    }
}

bool stop_waiting(Program *program) {
    bool has_waited = false;
    each_function (function, program->module) {
        const char *had = ir_string_attribute(function, waiting);
        if (!had)
            continue;
        for (unsigned i = 0; i < COUNT_OF(displaced); i++)
            set_attribute(function, displaced[i], is_one_of(displaced[i], had));
        LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, waiting,
                                         sizeof waiting - 1);
        take_settings(program, function);
        has_waited = true;
    }
    return has_waited;
}

void make_up_optimization(LLVMModuleRef module) {
    LLVMPassBuilderOptionsRef settings = LLVMCreatePassBuilderOptions();
    LLVMConsumeError(LLVMRunPasses(module, "thinlto-pre-link<O2>", NULL, settings));
    LLVMDisposePassBuilderOptions(settings);
}
