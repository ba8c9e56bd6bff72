#include "depend/anchors.h"

#include "bridge/ir.h"
#include "support/vec.h"

#include <string.h>

static const char CODE[] = "/* weft.anchor */", PLACE[] = "=r,0,i";

void promise_purity(LLVMValueRef call) {
    static const char *const promises[] = {"memory", "nounwind", "willreturn"};
    for (unsigned i = 0; i < COUNT_OF(promises); i++)
        LLVMAddCallSiteAttribute(
            call, LLVMAttributeFunctionIndex,
            LLVMCreateEnumAttribute(ir_context(call), ir_attribute_kind(promises[i]), 0));
}

/* It is pure in the IR, and has side effects only for the back end, which hoists too. */
LLVMValueRef build_anchor(LLVMBuilderRef builder, LLVMValueRef value, unsigned number) {
    LLVMTypeRef types[] = {LLVMTypeOf(value), LLVMInt32TypeInContext(ir_context(value))};
    LLVMValueRef arguments[] = {value, LLVMConstInt(types[1], number, false)};
    LLVMTypeRef signature = LLVMFunctionType(types[0], types, COUNT_OF(types), false);
    LLVMValueRef code = LLVMGetInlineAsm(signature, CODE, strlen(CODE), PLACE, strlen(PLACE), true,
                                         false, LLVMInlineAsmDialectATT, false);
    LLVMValueRef call =
        LLVMBuildCall2(builder, signature, code, arguments, COUNT_OF(arguments), "");
    promise_purity(call);
    return call;
}

bool is_anchor(LLVMValueRef value) {
    LLVMValueRef code = LLVMIsACallInst(value) ? LLVMIsAInlineAsm(LLVMGetCalledValue(value)) : NULL;
    size_t length = 0;
    const char *text = code ? LLVMGetInlineAsmAsmString(code, &length) : NULL;
    return length == strlen(CODE) && memcmp(text, CODE, length) == 0;
}
