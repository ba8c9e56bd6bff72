/* The length of the queue that the front of a split loop fills (vectorize/ordered/split.h).
 *
 *     column[length] = x; ...              pack hit, column, x, ...
 *     length += hit                 =>
 *
 *     marks |= hit << i         =>         pack hit
 *
 * Only such a loop says that nothing past the length matters, and that there is room there; or that
 * it has no more iterations than bits. */
#include "bridge/memory.h"
#include "formats/loop_properties.h"
#include "vectorize/carried/carried.h"

static bool is_mark(const Plan *plan, const Inst *next, const Inst *bit) {
    return next->op == OP_OR && bit->op == OP_SHL &&
           loop_id_number(ir_loop_id(plan->loop), LOOP_QUEUE, 0) &&
           scev_of(plan->evolution, LLVMGetOperand(bit->origin, 1)) ==
               scev_iteration(plan->evolution, plan->loop);
}

bool make_packing(Chain *chain) {
    Plan *plan = chain->plan;
    Inst *next = operand(chain->carry, 0);
    if (!plan->loop || !loop_id_property(ir_loop_id(plan->loop), LOOP_QUEUE) ||
        (next->op != OP_ADD && next->op != OP_OR))
        return false;
    Inst *hit = operand(next, operand(next, 0) == chain->start);
    bool marks = is_mark(plan, next, hit);
    hit = marks ? operand(hit, 0) : hit;
    InstVec stores = {0};
    vec_each (member, chain->members)
        if (member->op == OP_STORE && chain->is_member[operand(member, 0)->id])
            vec_push(plan->arena, &stores, member);
    if (hit->op != OP_ZEXT || !type_is_bool(operand(hit, 0)->type) ||
        !(marks || (next->op == OP_ADD && stores.count > 0)))
        return false;

    Builder b = builder_before(plan, chain->carry);
    Inst *pack = build_inst(&b, OP_PACK, NULL, operand(hit, 0), NULL, NULL);
    pack->detail = chain->index;
    vec_each (store, stores) {
        vec_push(plan->arena, &pack->operands,
                 plan_input(plan, underlying_object(store->access.pointer)));
        vec_push(plan->arena, &pack->operands, stored_value(store));
        inst_remove(store);
    }
    drop_last_values(chain);
    inst_remove(chain->carry);
    carried_of(chain)->kind = CARRIED_SCALAR;
    return true;
}
