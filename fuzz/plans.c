/* The text of a plan. */
#include "fuzz.h"
#include "plan/print.h"
#include "plan/read.h"
#include "plan/validate.h"

/* Returns its text, or null if it is malformed or invalid. */
static const char *reprint(Arena *arena, LLVMModuleRef module, const char *text) {
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(context), NULL, 0, false);
    Plan plan = {arena, .function = LLVMAddFunction(module, "host", type), context,
                 LLVMGetModuleDataLayout(module)};
    LLVMAppendBasicBlockInContext(context, plan.function, "");
    StringVec lines = string_lines(arena, text);
    unsigned next = 0;
    const char *error = plan_read(&plan, lines, &next);
    assert(!error || (string_after(error, "line ") && is_printable(error)));
    if (error || plan.blocks.count == 0 || plan_find_flaw(&plan))
        return NULL;
    Text printed = text_new(arena);
    plan_print(&plan, &printed);
    return text_string(&printed);
}

void fuzz(Arena *arena, const Text *input) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", context);
    const char *first = reprint(arena, module, text_string(input));
    const char *second = first ? reprint(arena, module, first) : NULL;
    assert(!first || (second && string_equals(first, second)));
    LLVMDisposeModule(module);
    LLVMContextDispose(context);
}
