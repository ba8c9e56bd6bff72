/* Hand a value to an inner loop's next trip in a register, where the source goes through memory.
 *
 *     loop { u[k][i] += w * u[k - 1][i] }     =>     last = u[0][i]
 *                                                    loop { last = u[k][i] += w * last }
 *
 * This takes the store and the load off the loop's critical path. A private array's element that
 * one trip loads and the next overwrites is handed on likewise. */
#include "bridge/memory.h"
#include "vectorize/analysis/rebuild.h"
#include "vectorize/passes.h"

#include <stdlib.h>

enum { MAX_ACCESSES = 64 };

/* Whether the load reads where the other access was one trip earlier. */
static bool trails(const Plan *plan, const Region *region, const Inst *load, const Inst *other) {
    if (!load->is_original || !other->is_original || load->type != accessed_type(other) ||
        other->block->region != region || !dominates(other->block, region->latch))
        return false;
    Scev *read = scev_of(plan->evolution, load->access.pointer);
    return scev_kind(read) == SCEV_RECURRENCE &&
           ir_loop_header(scev_loop(read)) == region->header->origin &&
           scev_subtract(plan->evolution, scev_of(plan->evolution, other->access.pointer), read) ==
               scev_operand(read, 1);
}

/* The one store that can change what the load reads, if it comes after the load; or null. */
static Inst *only_writer(const Plan *plan, InstVec accesses, unsigned load_index) {
    Inst *writer = NULL;
    vec_each (access, accesses) {
        if (!may_write_to(plan, access, accesses.items[load_index]))
            continue;
        if (writer || access->op != OP_STORE || access_index < load_index)
            return NULL;
        writer = access;
    }
    return writer;
}

static bool forward(Plan *plan, const Region *region, Inst *load, Inst *value) {
    Builder b = builder_at_end(plan, region->preheader);
    Inst *address = rebuild(&(Rebuilder){b, region, .is_sure = true}, operand(load, 0));
    if (!address)
        return false;
    Inst *first = build_copy(&b, load), *last = build_phi(plan, region->header, load->type);
    first->operands.items[0] = address;
    first->is_original = false;
    vec_each (from, region->header->predecessors)
        vec_push(plan->arena, &last->operands, from == region->latch ? value : first);
    inst_replace(load, last);
    return true;
}

/* In a private array that is updated in place, the load of what is about to be overwritten. */
static Inst *find_load_ahead(const Plan *plan, const Region *region, InstVec accesses,
                             const Inst *load, const Inst *store) {
    if (!load->is_original || !store->is_original || accessed_type(store) != load->type ||
        !plan_owns_object(plan, underlying_object(load->access.pointer)))
        return NULL;
    Scev *read = scev_of(plan->evolution, load->access.pointer);
    if (read != scev_of(plan->evolution, store->access.pointer) ||
        scev_kind(read) != SCEV_RECURRENCE || scev_kind(scev_operand(read, 1)) != SCEV_CONSTANT ||
        llabs(scev_constant(scev_operand(read, 1))) < type_bytes(plan, load->type))
        return NULL;
    vec_each (ahead, accesses)
        if (ahead->op == OP_LOAD && ahead->block == region->header &&
            trails(plan, region, load, ahead))
            return ahead;
    return NULL;
}

static bool forward_in(Plan *plan, const Region *region) {
    InstVec accesses = region_memory_insts(plan, region);
    bool changed = false;
    for (unsigned i = 0; accesses.count <= MAX_ACCESSES && i < accesses.count; i++) {
        Inst *load = accesses.items[i];
        if (load->op != OP_LOAD || load->block != region->header)
            continue;
        Inst *store = only_writer(plan, accesses, i);
        Inst *value = !store ? NULL
                      : trails(plan, region, load, store)
                          ? stored_value(store)
                          : find_load_ahead(plan, region, accesses, load, store);
        changed |= value && forward(plan, region, load, value);
    }
    return changed;
}

static bool run(Plan *plan, const PassContext *context) {
    (void)context;
    bool changed = false;
    vec_each (region, plan->regions)
        changed |= forward_in(plan, region);
    return changed;
}

const Pass pass_forward_stores = {
    .form = FORM_SCALAR, .before = ARRAYS_PRIVATIZED, .keeps = PLAN_FLOW, .run = run};
