#include "vectorize/cost/corrections.h"

#include <math.h>

/* From one division of 32-bit integers to the next, on Zen 3 and Skylake. LLVM's price is 1. */
static const double DIVISION_CYCLES = 6;
/* LLVM's for Haswell, for 128 bits. With no -march= it has a Pentium 4's, which are five times
 * more. */
static const double FLOAT_DIVISION_COST = 7, DOUBLE_DIVISION_COST = 14;
static const double ROUNDING_CALL_COST = 25; /* of glibc's floor, as timed on Zen 3 */

static bool is_rounding(const char *intrinsic) {
    return string_equals(intrinsic, "llvm.floor") || string_equals(intrinsic, "llvm.ceil") ||
           string_equals(intrinsic, "llvm.trunc") || string_equals(intrinsic, "llvm.round");
}

double corrected_cost(const Plan *plan, double cost, LLVMOpcode opcode, const char *intrinsic,
                      LLVMTypeRef type, bool has_constant_operand) {
    bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    double lanes = is_vector ? LLVMGetVectorSize(type) : 1;
    if (opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMSRem || opcode == LLVMURem)
        return has_constant_operand
                   ? cost
                   : fmax(cost, lanes * DIVISION_CYCLES * plan->machine.issue_rate);
    if (is_rounding(intrinsic) && !plan->machine.has_rounding)
        return fmax(cost, lanes * ROUNDING_CALL_COST);
    if (opcode != LLVMFDiv || !plan->machine.is_x86 || plan->machine.vector_bits > 128)
        return cost;
    unsigned bits = type_bits(plan, is_vector ? LLVMGetElementType(type) : type);
    return fmin(cost, ceil(lanes * bits / 128) *
                          (bits > 32 ? DOUBLE_DIVISION_COST : FLOAT_DIVISION_COST));
}
