/* Under -flto, tuning waits for the link, where the whole program is in view.
 *
 * Analysis needs IR as clang emits it, so until then each function is marked `optnone`. It is right
 * all the same, should a linker without Weft get it. At the link the marks come off, and after
 * tuning the module gets the optimization that it has missed. */
#include "precision/import/import.h"

#include <llvm-c/Transforms/PassBuilder.h>

/* Its value lists the attributes that the function had of these, which `optnone` rules out or
 * needs. */
static const char waiting[] = "weft-precision-waits";
static const char *const displaced[] = {"optnone", "noinline", "alwaysinline", "optsize",
                                        "minsize"};

static void set_attribute(LLVMValueRef function, const char *name, bool is_set) {
    unsigned kind = ir_attribute_kind(name);
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, kind);
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    if (is_set)
        LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                LLVMCreateEnumAttribute(context, kind, 0));
}

void wait_for_link(LLVMModuleRef module) {
    Arena *arena = arena_new();
    each_function (function, module) {
        /* A body that is only there to be inlined is gone by the link. */
        if (LLVMIsDeclaration(function) || ir_string_attribute(function, waiting) ||
            LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage)
            continue;
        Text had = text_new(arena);
        text_append(&had, "had");
        for (unsigned i = 0; i < COUNT_OF(displaced); i++) {
            if (LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                            ir_attribute_kind(displaced[i])))
                text_printf(&had, " %s", displaced[i]);
            set_attribute(function, displaced[i], is_one_of(displaced[i], "optnone noinline"));
        }
        LLVMAddTargetDependentFunctionAttr(function, waiting, text_string(&had));
    }
    arena_free(arena);
}

bool stop_waiting(LLVMModuleRef module) {
    bool has_waited = false;
    each_function (function, module) {
        const char *had = ir_string_attribute(function, waiting);
        if (!had)
            continue;
        for (unsigned i = 0; i < COUNT_OF(displaced); i++)
            set_attribute(function, displaced[i], is_one_of(displaced[i], had));
        LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, waiting,
                                         sizeof waiting - 1);
        has_waited = true;
    }
    return has_waited;
}

void make_up_optimization(LLVMModuleRef module) {
    LLVMPassBuilderOptionsRef settings = LLVMCreatePassBuilderOptions();
    LLVMConsumeError(LLVMRunPasses(module, "thinlto-pre-link<O2>", NULL, settings));
    LLVMDisposePassBuilderOptions(settings);
}
