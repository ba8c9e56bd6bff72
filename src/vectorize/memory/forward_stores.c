/* Hand a value to an inner loop's next trip in a register, where the source goes through memory.
 *
 *     loop { u[k][i] += w * u[k - 1][i] }     =>     last = u[0][i]
 *                                                    loop { last = u[k][i] += w * last }
 *
 * This takes the store and the load off the loop's critical path. A private array's element that
 * one trip loads and the next overwrites is handed on likewise. */
#include "vectorize/analysis/loads.h"
#include "vectorize/analysis/rebuild.h"
#include "vectorize/pass/pass.h"

static bool visit(Plan *plan, const PassContext *context, Inst *load) {
    (void)context;
    const Region *loop = load->block->region;
    Inst *value =
        load->op == OP_LOAD && is_header(load->block) ? value_from_last_trip(plan, load) : NULL;
    if (!value)
        return false;
    Rebuilder ahead = {builder_at_end(plan, loop->preheader), loop, .is_sure = true};
    Inst *address = rebuild(&ahead, operand(load, 0));
    if (!address)
        return false;
    Inst *first = build_copy(&ahead.b, load), *last = build_phi(plan, loop->header, load->type);
    first->operands.items[0] = address;
    first->is_original = false;
    vec_each (from, loop->header->predecessors)
        vec_push(plan->arena, &last->operands, from == loop->latch ? value : first);
    inst_replace(load, last);
    return true;
}

const Pass pass_forward_stores = {
    .form = FORM_SCALAR, .before = ARRAYS_PRIVATIZED, .keeps = PLAN_FLOW, .visit_inst = visit};
