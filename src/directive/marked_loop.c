#include "directive/marked_loop.h"

void position_before(const MarkedLoop *marked, LLVMValueRef inst) {
    LLVMPositionBuilderBefore(marked->builder, inst);
    LLVMSetCurrentDebugLocation2(marked->builder, NULL);
}

int32_t marked_number(const MarkedLoop *marked, MarkKey key) {
    LLVMValueRef value = marked->values[key];
    return value ? (int32_t)LLVMConstIntGetSExtValue(value) : 0;
}
