/* The names of vector variants. The input has three lines: a letter for the type of the result and
 * of each parameter; the name between `_ZGV` and `_f`; and the sizes that parameters point to. */
#include "fuzz.h"
#include "plan/vector_abi.h"

static LLVMTypeRef type_named(LLVMContextRef context, char letter) {
    switch (letter) {
    case 'b':
        return LLVMInt1TypeInContext(context);
    case 'l':
        return LLVMInt64TypeInContext(context);
    case 'f':
        return LLVMFloatTypeInContext(context);
    case 'x':
        return LLVMFP128TypeInContext(context);
    case 'p':
        return LLVMPointerTypeInContext(context, 0);
    default:
        return LLVMInt32TypeInContext(context);
    }
}

static LLVMValueRef declare(Arena *arena, LLVMModuleRef module, const char *letters) {
    LLVMContextRef context = LLVMGetModuleContext(module);
    VEC(LLVMTypeRef) types = {0};
    for (const char *at = letters; *at; at++)
        vec_push(arena, &types, type_named(context, *at));
    LLVMTypeRef result = *letters == 'v' ? LLVMVoidTypeInContext(context) : types.items[0];
    return LLVMAddFunction(module, "f",
                           LLVMFunctionType(result, types.items + 1, types.count - 1, false));
}

static void check_variant(Arena *arena, const Variant *variant) {
    assert(variant->lanes >= 2 && variant->lanes <= VARIANT_MAX_LANES);
    int count = (int)LLVMCountParams(variant->scalar);
    for (int i = 0; i < count; i++) {
        int step = variant->parameters[i].step_parameter;
        assert(step >= -1 && step < count);
        assert(step < 0 || variant->parameters[step].kind == PARAMETER_UNIFORM);
    }
    assert(declare_variant(arena, variant));
}

void fuzz(Arena *arena, const Text *input) {
    StringVec lines = string_lines(arena, text_string(input));
    if (lines.count < 3 || !*lines.items[0])
        return;
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", context);
    LLVMSetTarget(module, *lines.items[1] == 'n' ? "aarch64-linux-gnu" : "x86_64-linux-gnu");
    LLVMValueRef function = declare(arena, module, lines.items[0]);
    ir_set_string_attribute(function, arena_format(arena, "_ZGV%s_f", lines.items[1]), "");
    ir_set_string_attribute(function, ATTRIBUTE_POINTEE_SIZES, lines.items[2]);

    Variants variants = variants_of(arena, function, NULL);
    vec_each (variant, variants)
        check_variant(arena, &variant);
    LLVMDisposeModule(module);
    LLVMContextDispose(context);
}
