/* This counts instructions and missed branches, and no waits or spills. So it errs on the low side,
 * in favour of the loop that it prices. */
#include "vectorize/cost/ir_cost.h"

#include "depend/loops.h"
#include "plan/import.h"
#include "vectorize/cost/corrections.h"
#include "vectorize/cost/prices.h"
#include "vectorize/math/math.h"

#include <math.h>

static const double SHARE_GUARDED = 0.5; /* of the trips, for a block that one lane guards */
static const double MISSED_GUARD = 0.1;
static const double SHUFFLES_A_REGISTER =
    2; /* at most; LLVM overprices the long shuffles of groups */

/* That of its result, or of what it stores. */
static LLVMTypeRef data_type(LLVMValueRef inst) {
    bool stores = LLVMIsAStoreInst(inst) || ir_calls(inst, "llvm.masked.store") ||
                  ir_calls(inst, "llvm.masked.scatter");
    return LLVMTypeOf(stores ? LLVMGetOperand(inst, 0) : inst);
}

static unsigned lanes_in(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 1;
}

bool has_vectors(const IrLoop *loop) {
    each_loop_block (block, loop)
        each_ir_inst (inst, block)
            if (lanes_in(data_type(inst)) > 1)
                return true;
    return false;
}

static bool has_wide_vectors(const Plan *plan, const IrLoop *loop) {
    each_loop_block (block, loop)
        each_ir_inst (inst, block)
            if (lanes_in(data_type(inst)) > 1 &&
                LLVMSizeOfTypeInBits(plan->layout, data_type(inst)) > NARROW_BITS)
                return true;
    return false;
}

static Price price_of_call(const Plan *plan, LLVMValueRef call) {
    if (!is_math_call(plan, call))
        return (Price){0, CALL_COST, 0};
    return (Price){
        0, lanes_in(LLVMTypeOf(call)) * plan->machine.issue_rate * cycles_of_math(plan, call), 0};
}

static Price price_of_ir(const Plan *plan, LLVMValueRef inst, bool is_wide) {
    if (is_math_call(plan, inst) || (LLVMIsACallInst(inst) && !LLVMIsAIntrinsicInst(inst)))
        return price_of_call(plan, inst);
    LLVMTypeRef type = data_type(inst);
    double cost = ir_instruction_cost(plan->analyses, inst), lanes = lanes_in(type);
    const char *intrinsic = LLVMIsACallInst(inst) ? ir_intrinsic_name(inst) : "";
    bool has_constant = LLVMGetNumOperands(inst) > 1 && LLVMIsAConstant(LLVMGetOperand(inst, 1));
    cost =
        corrected_cost(plan, cost, LLVMGetInstructionOpcode(inst), intrinsic, type, has_constant);
    if (lanes == 1)
        return type_is_float(type) && !pointer_of(inst) ? (Price){cost, 0, 0} : (Price){0, cost, 0};
    double registers =
        ceil((double)LLVMSizeOfTypeInBits(plan->layout, type) / plan->machine.llvm_bits);
    if (pointer_of(inst))
        return LLVMIsAStoreInst(inst)
                   ? (Price){registers, registers * (1 + is_wide * SPLIT_STORE_COST), 0}
                   : (Price){0, registers * (1 + is_wide * SPLIT_LOAD_COST), 0};
    if (ir_calls(inst, "llvm.masked.gather") || ir_calls(inst, "llvm.masked.scatter"))
        return (Price){lanes * gather_cost(&plan->machine, LLVMTypeOf(inst) != type, is_wide), 0,
                       0};
    if (ir_calls(inst, "llvm.masked.store") && plan->machine.mask_registers == 0 &&
        can_mask(&plan->machine, LLVMGetElementType(type), true))
        cost = masked_access_cost(&plan->machine, type, true);
    if (LLVMIsAShuffleVectorInst(inst)) {
        double sources = lanes_in(LLVMTypeOf(LLVMGetOperand(inst, 0)));
        cost = fmin(cost, SHUFFLES_A_REGISTER * registers * fmax(1, sources / lanes));
    }
    return (Price){cost, 0, 0};
}

double estimate_ir_cycles(const Plan *plan, const IrLoop *loop) {
    double vector = 0, scalar = 0, missed = 0;
    bool is_wide = plan->machine.llvm_bits == WIDE_BITS && has_wide_vectors(plan, loop);
    each_loop_block (block, loop) {
        bool is_guarded = !ir_dominates(plan->analyses, block, ir_loop_latch(loop));
        double frequency = is_guarded ? SHARE_GUARDED : 1;
        missed += is_guarded * MISSED_GUARD;
        scalar += is_guarded;
        each_ir_inst (inst, block) {
            Price price = price_of_ir(plan, inst, is_wide);
            vector += frequency * price.vector;
            scalar += frequency * price.scalar;
        }
    }
    return cycles_to_issue(&plan->machine, vector, scalar, is_wide) + MISPREDICTION * missed;
}
