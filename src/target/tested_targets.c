/* The emitter takes much for granted that holds on x86-64 and AArch64, and not everywhere: lane 0
 * is bit 0 of a mask, all pointers have 64 bits, and vector arithmetic rounds as scalar arithmetic
 * does, which is false of the x87 and of ARMv7's NEON. Code such as a kernel's, which must leave
 * the vector registers alone, has the right processor but says so in its attributes. */
#include "target/tested_targets.h"

#include "bridge/ir.h"
#include "support/text.h"

#include <llvm-c/Target.h>

bool is_for_x86(LLVMValueRef function) {
    const char *triple = LLVMGetTarget(LLVMGetGlobalParent(function));
    return string_after(triple, "x86_64") || string_after(triple, "amd64");
}

static bool is_tested_architecture(LLVMValueRef function) {
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    const char *triple = LLVMGetTarget(module);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
    return (is_for_x86(function) || string_after(triple, "aarch64") ||
            string_after(triple, "arm64")) &&
           LLVMByteOrder(layout) == LLVMLittleEndian && LLVMPointerSize(layout) == 8;
}

/* Most of NEON's instructions trap in SME's streaming mode. */
static bool may_run_streaming(LLVMValueRef function) {
    return ir_string_attribute(function, "aarch64_pstate_sm_enabled") ||
           ir_string_attribute(function, "aarch64_pstate_sm_compatible") ||
           ir_string_attribute(function, "aarch64_pstate_sm_body");
}

/* The first x86 vector unit, SSE, had only floats; and soft floating point has no registers. */
static bool has_full_vector_unit(LLVMValueRef function, TargetInfo *target) {
    LLVMTypeRef doubles = LLVMVectorType(LLVMDoubleTypeInContext(ir_context(function)), 2);
    return target_vector_bits(target) >= 128 && target_has_register_for(target, doubles);
}

const char *objection_to_target(LLVMValueRef function, TargetInfo *target) {
    if (!is_tested_architecture(function))
        return "Weft vectorizes only for little-endian x86-64 and AArch64 with 64-bit pointers";
    if (ir_has_attribute(function, "noimplicitfloat"))
        return "its function may not use vector registers unasked";
    if (may_run_streaming(function))
        return "its function may run in SME's streaming mode";
    if (!has_full_vector_unit(function, target))
        return "its function is compiled without SSE2 or NEON";
    return NULL;
}
