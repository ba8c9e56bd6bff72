/* Undo LLVM's reuse of a load across iterations. It saves scalar code a load, but shifting vectors
 * by a lane costs more than loading them again.
 *
 *     old = carried                    old = load &x[i]
 *     new = load &x[i + 1]      =>     new = load &x[i + 1]
 *     carry new
 */
#include "bridge/ir.h"
#include "depend/clobbers.h"
#include "depend/subscripts.h"
#include "vectorize/carried/carried.h"

enum { MAX_CHAIN = 8 };

static LLVMValueRef incoming(const Plan *plan, LLVMValueRef phi, bool from_inside) {
    if (!is_header_phi(plan->loop, phi) || LLVMCountIncoming(phi) != 2)
        return NULL;
    return LLVMGetIncomingValue(phi, ir_loop_contains(plan->loop, LLVMGetIncomingBlock(phi, 0)) !=
                                         from_inside);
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
        if (may_clobber(plan->analyses, inst, load, IGNORE_TYPES))
            return false;
    return LLVMGetNumSuccessors(inst) == 1 &&
           LLVMGetSuccessor(inst, 0) == ir_loop_header(plan->loop);
}

bool make_reload(Chain *chain) {
    Plan *plan = chain->plan;
    if (plan->searched.count > 0)
        return false;
    LLVMValueRef phis[MAX_CHAIN], load = carried_of(chain)->phi;
    unsigned age = 0;
    for (; age < MAX_CHAIN && incoming(plan, load, true); load = incoming(plan, load, true))
        phis[age++] = load;
    if (!LLVMIsALoadInst(load) || LLVMGetInstructionParent(load) != ir_loop_header(plan->loop))
        return false;
    Induction address = induction_of(scev_of(plan->evolution, pointer_of(load)), plan->loop);
    int64_t step = address.constant_step, size = type_bytes(plan, LLVMTypeOf(load));
    if ((step != size && step != -size) ||
        !scev_is_available_before(plan->evolution, address.start, plan->loop) ||
        LLVMGetOrdering(load) != LLVMAtomicOrderingNotAtomic ||
        clobbers_in_loop(plan->arena, plan->analyses, plan->loop, load, IGNORE_TYPES).count > 0)
        return false;
    for (unsigned i = 0; i < age; i++)
        if (!reads_ahead_of(plan, incoming(plan, phis[i], false), load, -step * (age - i)))
            return false;

    Builder b = builder_before(plan, chain->start);
    b.origin = load;
    Inst *base = plan_invariant(plan, address.start);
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
