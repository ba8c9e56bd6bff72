/* Undo LLVM's reuse of a load across iterations. It saves scalar code a load, but shifting vectors
 * by a lane costs more than loading them again.
 *
 *     old = carried                    old = load &x[i]
 *     new = load &x[i + 1]      =>     new = load &x[i + 1]
 *     carry new
 */
#include "bridge/ir.h"
#include "bridge/memory.h"
#include "depend/subscripts.h"
#include "vectorize/carried/carried.h"

enum { MAX_CHAIN = 8 };

static LLVMValueRef incoming(const Plan *plan, LLVMValueRef phi, bool from_inside) {
    if (!LLVMIsAPHINode(phi) || LLVMGetInstructionParent(phi) != ir_loop_header(plan->loop) ||
        LLVMCountIncoming(phi) != 2)
        return NULL;
    return LLVMGetIncomingValue(phi, ir_loop_contains(plan->loop, LLVMGetIncomingBlock(phi, 0)) !=
                                         from_inside);
}

static bool may_change(const Plan *plan, LLVMValueRef inst, LLVMValueRef load) {
    if (!LLVMIsAStoreInst(inst))
        return ir_writes_memory(inst) && !ir_calls(inst, "llvm.assume") &&
               !ir_calls(inst, "llvm.experimental.noalias");
    /* Types say nothing here: what was loaded once may since have been overwritten as another. */
    return pointers_may_overlap(plan->analyses, plan->function, LLVMGetOperand(load, 0), NULL,
                                LLVMGetOperand(inst, 1), NULL);
}

static bool is_unchanged_in_loop(const Plan *plan, LLVMValueRef load) {
    for (unsigned i = 0; i < ir_loop_block_count(plan->loop); i++)
        each_ir_inst (inst, ir_loop_block(plan->loop, i))
            if (may_change(plan, inst, load))
                return false;
    return true;
}

/* Whether `first` runs straight ahead of the loop, and reads `bytes` from where `load` begins. */
static bool reads_ahead_of(Plan *plan, LLVMValueRef first, LLVMValueRef load, int64_t bytes) {
    if (!first || !LLVMIsALoadInst(first) || LLVMGetVolatile(first))
        return false;
    Nest *nest = nest_new(plan->arena, plan->analyses, plan->evolution, plan->loop);
    PolynomialVec assumed = {0};
    Polynomial from = poly_from_scev(
        nest, scev_operand(scev_of(plan->evolution, LLVMGetOperand(load, 0)), 0), &assumed);
    Polynomial to =
        poly_from_scev(nest, scev_of(plan->evolution, LLVMGetOperand(first, 0)), &assumed);
    int64_t gap;
    if (assumed.count > 0 || !poly_is_constant(poly_subtract(nest, to, from), &gap) || gap != bytes)
        return false;
    LLVMValueRef inst = first;
    for (; !LLVMIsATerminatorInst(inst); inst = LLVMGetNextInstruction(inst))
        if (may_change(plan, inst, load))
            return false;
    return LLVMGetNumSuccessors(inst) == 1 &&
           LLVMGetSuccessor(inst, 0) == ir_loop_header(plan->loop);
}

bool make_reload(Chain *chain) {
    Plan *plan = chain->plan;
    LLVMValueRef phis[MAX_CHAIN], load = carried_of(chain)->phi;
    unsigned age = 0;
    for (; age < MAX_CHAIN && incoming(plan, load, true); load = incoming(plan, load, true))
        phis[age++] = load;
    if (!LLVMIsALoadInst(load) || LLVMGetInstructionParent(load) != ir_loop_header(plan->loop))
        return false;
    Scev *address = scev_of(plan->evolution, LLVMGetOperand(load, 0));
    if (scev_kind(address) != SCEV_RECURRENCE || scev_loop(address) != plan->loop ||
        scev_kind(scev_operand(address, 1)) != SCEV_CONSTANT ||
        !scev_is_available_before(plan->evolution, scev_operand(address, 0), plan->loop))
        return false;
    int64_t step = scev_constant(scev_operand(address, 1)),
            size = type_bytes(plan, LLVMTypeOf(load));
    if ((step != size && step != -size) || LLVMGetOrdering(load) != LLVMAtomicOrderingNotAtomic ||
        !is_unchanged_in_loop(plan, load))
        return false;
    for (unsigned i = 0; i < age; i++)
        if (!reads_ahead_of(plan, incoming(plan, phis[i], false), load, -step * (age - i)))
            return false;

    Builder b = builder_before(plan, chain->start);
    b.origin = load;
    Inst *base = plan_invariant(plan, scev_operand(address, 0));
    Inst *at = build_inst(&b, OP_INDUCTION, base->type, base,
                          plan_int(plan, offset_type(plan), step), NULL);
    at = build_ptradd(&b, at, plan_int(plan, offset_type(plan), -step * age));
    Inst *again =
        build_load(&b, LLVMTypeOf(load), at, LLVMGetAlignment(load) < size ? 1 : (unsigned)size);
    again->access.pointer = LLVMGetOperand(load, 0);
    inst_replace(chain->start, again);
    chain->carry->op = OP_LAST;
    carried_of(chain)->kind = CARRIED_SCALAR;
    return true;
}
