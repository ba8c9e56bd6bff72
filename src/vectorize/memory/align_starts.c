/* Let lanes that start a loop at different places, and end it at the same, share one counter.
 *
 *     for (k = first[i]; k < n; k++)            for (k = least of first; k < n; k++)
 *         sum += a[k];                  =>          if (k >= first[i]) sum += a[k];
 *
 * The longest lane takes no more trips than before, and the gathers become plain loads. Lanes
 * change their order within the loop, so it must not write memory. */
#include "vectorize/analysis/counters.h"
#include "vectorize/analysis/trips.h"
#include "vectorize/arith/narrow.h"
#include "vectorize/passes.h"

enum { MAX_DEPTH = 8 };

static bool varies_only_with(const Inst *value, const Inst *counter, unsigned depth) {
    if (value == counter || !is_varying(value))
        return true;
    bool is_linear = value->op == OP_ADD || value->op == OP_SUB || value->op == OP_PTRADD ||
                     value->op == OP_MUL || value->op == OP_SHL || value->op == OP_ICMP ||
                     value->op == OP_SEXT || value->op == OP_ZEXT || value->op == OP_TRUNC;
    for (unsigned i = 0; is_linear && i < value->operands.count; i++)
        is_linear = depth < MAX_DEPTH && varies_only_with(operand(value, i), counter, depth + 1);
    return is_linear;
}

static bool depends_on(const Inst *value, const Inst *counter, unsigned depth) {
    bool depends = value == counter;
    for (unsigned i = 0; value->op != OP_PHI && depth < MAX_DEPTH && i < value->operands.count; i++)
        depends =
            depends || (is_varying(value) && depends_on(operand(value, i), counter, depth + 1));
    return depends;
}

static bool saves_gathers(const Plan *plan, const Region *region, const Inst *counter) {
    InstVec insts = region_memory_insts(plan, region);
    bool saves = false;
    vec_each (inst, insts) {
        if (inst->op != OP_LOAD)
            return false;
        const Inst *address = operand(inst, 0);
        saves |= depends_on(address, counter, 0) && varies_only_with(address, counter, 0);
    }
    return saves;
}

static bool ends_at_shared_bound(const Region *region, const Inst *counter) {
    const Inst *test = region->exits.items[0]->predecessors.items[0]->condition;
    if (test->op != OP_ICMP || !varies_only_with(test, counter, 0))
        return false;
    bool has_bound = false;
    for (unsigned i = 0; i < test->operands.count; i++) {
        const Inst *bound = operand(test, i);
        int64_t step;
        has_bound |= is_uniform(bound) && find_step(region, bound, &step) && step == 0;
    }
    return has_bound && depends_on(test, counter, 0);
}

/* Lanes that start past the bound would have the others count all the way up to them. */
static bool ends_alike_in_all_lanes(const Plan *plan, const Region *region, const Inst *counter,
                                    int64_t step) {
    const Block *test = region->exits.items[0]->predecessors.items[0];
    const Inst *compare = test->condition,
               *bound = operand(compare, is_uniform(operand(compare, 1)));
    const Inst *tested = operand(compare, !is_uniform(operand(compare, 1)));
    if (tested->op == OP_TRUNC && tested->type == int_type(plan, 32) &&
        extension_from_32_bits(plan, value_on_entry(counter)) != OP_BITCAST)
        tested = operand(tested, 0);
    if (tested != counter && tested != value_from_latch(counter))
        return false;
    return compare->detail ==
               (region_contains(region, test->successors[0]) ? LLVMIntNE : LLVMIntEQ) ||
           starts_short_of(plan, region, value_on_entry(counter), bound, step, true);
}

/* A counter that is clamped to 32 bits still tells when it has passed a start that fits in them. */
static Inst *build_has_started(Builder *b, Inst *counter, Inst *start, int64_t step) {
    if (start->type != counter->type) {
        Inst *limit = plan_int(b->plan, counter->type, step > 0 ? INT32_MAX : INT32_MIN);
        counter = build_intrinsic(b, step > 0 ? "llvm.smin" : "llvm.smax", counter, limit, NULL);
        counter = build_resize(b, counter, start->type);
    }
    return build_icmp(b, step > 0 ? LLVMIntSGE : LLVMIntSLE, counter, start);
}

static void align(Plan *plan, const Region *region, Inst *counter, int64_t step) {
    Block *header = region->header;
    unsigned way_in = predecessor_index(header, region->preheader);
    Inst *own_start = operand(counter, way_in);
    Builder b = builder_at_end(plan, region->preheader);
    if (extension_from_32_bits(plan, own_start) == OP_SEXT)
        own_start = build_truncated(&b, own_start, int_type(plan, 32));
    Inst *earliest = build_inst(&b, OP_EXTREME, own_start->type, own_start, NULL, NULL);
    earliest->detail = step;
    earliest = build_resize(&b, earliest, counter->type);

    b = builder_at_start(plan, header);
    Block *body = split_block(plan, header, b.before);
    Block *join = split_edge(plan, header->predecessors.items[!way_in], header);
    b = builder_at_end(plan, header);
    block_branch(plan, header, build_has_started(&b, counter, own_start, step), body, join);
    header->probability = 0.9;
    each_phi (phi, header) {
        if (phi == counter)
            continue;
        Inst *next = build_phi(plan, join, phi->type);
        vec_push(plan->arena, &next->operands, operand(phi, !way_in));
        vec_push(plan->arena, &next->operands, phi);
        phi->operands.items[!way_in] = next;
    }
    b = builder_at_end(plan, join);
    counter->operands.items[way_in] = earliest;
    counter->operands.items[!way_in] = build_binary_int(&b, OP_ADD, counter, step);
}

/* A counter that may wrap around could come back to where another lane still waits. */
static Inst *find_counter(const Plan *plan, const Region *region, int64_t *step) {
    each_phi (phi, region->header)
        if (is_uniform(phi))
            return NULL; /* it would stop being so */
    each_phi (phi, region->header)
        if (is_varying(phi) && type_is_integer(phi->type) && type_bits(plan, phi->type) <= 64 &&
            find_step(region, phi, step) && (*step == 1 || *step == -1) &&
            value_from_latch(phi)->flags & NO_SIGNED_WRAP && ends_at_shared_bound(region, phi) &&
            ends_alike_in_all_lanes(plan, region, phi, *step) && saves_gathers(plan, region, phi))
            return phi;
    return NULL;
}

static bool run(Plan *plan, const PassContext *context) {
    typedef struct {
        Inst *counter;
        int64_t step;
    } Found;
    VEC(Found) found = {0};
    vec_each (region, plan->regions) {
        Found one = {0};
        /* Compaction mixes the lanes of vectors whose shared counters would differ. */
        bool may_be_compacted = context->phase != PHASE_WHOLE && region->depth == 1;
        if (is_divergent(region) && region->exits.count == 1 && is_innermost(plan, region) &&
            !may_be_compacted)
            one.counter = find_counter(plan, region, &one.step);
        if (one.counter)
            vec_push(plan->arena, &found, one);
    }
    vec_each (one, found)
        align(plan, one.counter->block->region, one.counter, one.step);
    return found.count > 0;
}

const Pass pass_align_starts = {
    .form = FORM_SCALAR, .before = ADDRESSES_SPLIT, .needs = PLAN_SHAPES, .run = run};
