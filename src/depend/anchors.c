#include "depend/anchors.h"

#include "depend/loops.h"

#include <string.h>

/* It is known by its constraints. It has no text, since flang could not assemble that. */
static const char PLACE[] = "=r,0,i,~{weft.anchor}";

void promise_purity(LLVMValueRef call) {
    static const char *const promises[] = {"memory", "nounwind", "willreturn"};
    for (unsigned i = 0; i < COUNT_OF(promises); i++)
        ir_add_call_attribute(call, promises[i]);
}

/* It is pure in the IR, and has side effects only for the back end, which hoists too. */
LLVMValueRef build_anchor(LLVMBuilderRef builder, LLVMValueRef value, unsigned number) {
    LLVMTypeRef types[] = {LLVMTypeOf(value), LLVMInt32TypeInContext(ir_context(value))};
    LLVMValueRef arguments[] = {value, LLVMConstInt(types[1], number, false)};
    LLVMTypeRef signature = LLVMFunctionType(types[0], types, COUNT_OF(types), false);
    LLVMValueRef code = LLVMGetInlineAsm(signature, "", 0, PLACE, strlen(PLACE), true, false,
                                         LLVMInlineAsmDialectATT, false);
    LLVMValueRef call =
        LLVMBuildCall2(builder, signature, code, arguments, COUNT_OF(arguments), "");
    promise_purity(call);
    return call;
}

bool is_anchor(LLVMValueRef value) {
    LLVMValueRef code = LLVMIsACallInst(value) ? LLVMIsAInlineAsm(LLVMGetCalledValue(value)) : NULL;
    size_t length = 0;
    const char *text = code ? LLVMGetInlineAsmConstraintString(code, &length) : NULL;
    return length == strlen(PLACE) && memcmp(text, PLACE, length) == 0;
}

void anchor_operand(LLVMBuilderRef builder, LLVMValueRef inst, unsigned number) {
    for (int i = 0; i < LLVMGetNumOperands(inst); i++) {
        LLVMValueRef value = LLVMGetOperand(inst, i);
        if (LLVMIsAConstant(value) || !type_is_float(LLVMTypeOf(value)))
            continue;
        LLVMPositionBuilderBefore(builder, inst);
        if (!is_anchor(value))
            LLVMSetOperand(inst, i, build_anchor(builder, value, number));
        return;
    }
}

/* These trap on ordinary numbers. They are slow too, so that an anchor adds little. */
static bool has_domain(LLVMValueRef inst) {
    return ir_has_opcode(inst, LLVMFDiv) || ir_has_opcode(inst, LLVMFPToSI) ||
           ir_has_opcode(inst, LLVMFPToUI) || ir_calls(inst, "llvm.sqrt.");
}

static bool is_guarded_within(Analyses *analyses, LLVMBasicBlockRef block, LoopTest *is_wanted) {
    IrLoop *loop = ir_loop_of_block(analyses, block);
    if (!loop || (ir_loop_latch(loop) && ir_dominates(analyses, block, ir_loop_latch(loop))))
        return false;
    while (loop && !is_wanted(loop))
        loop = ir_loop_parent(loop);
    return loop;
}

void anchor_guarded_arithmetic(Analyses *analyses, LLVMValueRef function, LoopTest *is_wanted) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(function));
    unsigned number = 0;
    each_ir_block (block, function) {
        number++;
        each_ir_inst (inst, block)
            if (has_domain(inst) && is_guarded_within(analyses, block, is_wanted))
                anchor_operand(builder, inst, number);
    }
    LLVMDisposeBuilder(builder);
}
