#include "vectorize/legality/scratch.h"

#include "bridge/memory.h"
#include "depend/footprints.h"
#include "shelf/shelf.h"
#include "vectorize/legality/trust.h"

enum { MAX_AREAS = 32, MAX_REFERENCES = 1024 };
/* In bytes. The first is for each lane, and leaves room for 32; the second is for all lanes. */
enum { MOST_ON_STACK = 768, MOST_BORROWED = 4 << 20 };

typedef struct {
    Plan *plan;
    Nest *nest;
    DependenceGraph *graph;
    Scratch found;
    int64_t stack_bytes;
} Finder;

/* Whether every iteration has it at the same addresses, for all that the polynomial says. */
static bool stays_in_place(Nest *nest, const Reference *reference) {
    Polynomial rest;
    return !reference->address.is_unknown && !reference->table &&
           poly_coefficient(nest, reference->address, first_root(nest), &rest).terms.count == 0 &&
           !rest.is_unknown;
}

/* 0 for anything but a load or a store. */
static unsigned element_bytes(const Plan *plan, const Reference *reference) {
    const Inst *inst = inst_of(reference);
    return is_access(inst) ? type_bytes(plan, accessed_type(inst)) : 0;
}

/* It covers its first byte, and the rest as slack. */
static void measure_intrinsic(Nest *nest, Reference *reference) {
    Reference measured = *reference;
    measured.bytes = 1;
    find_address(nest, &measured);
    Scev *count = scev_of(nest->evolution, LLVMGetOperand(reference->origin, 2));
    Polynomial length = poly_from_scev(nest, count, &measured.assumed);
    const Table *table = NULL;
    if (!is_exact(&measured) || length.is_unknown || poly_has_counter(nest, length) ||
        bits_of_scev(nest, count) != 64 || !poly_find_table(nest, length, &table) || table)
        return;
    measured.slack = poly_offset(nest, length, -1);
    measured.fills_slack = true;
    vec_push(nest->arena, &measured.assumed, length);
    *reference = measured;
}

static bool is_plain_intrinsic(const Reference *reference) {
    return inst_of(reference)->op == OP_CALL && LLVMIsAMemIntrinsic(reference->origin) &&
           !LLVMIsAMemMoveInst(reference->origin);
}

static bool is_multiple(Polynomial a, int64_t factor) {
    vec_each (term, a.terms)
        if (term.coefficient % factor != 0)
            return false;
    return true;
}

/* Elements of different accesses must not straddle each other. */
static bool keeps_to_elements(Finder *f, const ScratchArea *area, Polynomial base) {
    bool claims_alignment = true, moves_by_elements = true;
    vec_each (reference, area->references) {
        LLVMValueRef origin = reference->origin;
        unsigned alignment = inst_of(reference)->access.alignment;
        if (LLVMIsAMemIntrinsic(origin)) {
            unsigned zeros = ir_known_trailing_zeros(LLVMGetOperand(origin, 2), f->plan->function);
            if (zeros < 3 && area->element_bytes > 1U << zeros)
                return false;
            alignment = ir_argument_alignment(origin, !reference->writes);
        }
        claims_alignment &= alignment >= area->element_bytes;
        moves_by_elements &=
            (is_exact(reference) || reference->fills_slack) &&
            is_multiple(poly_subtract(f->nest, reference->address, base), area->element_bytes);
    }
    return claims_alignment || moves_by_elements;
}

/* The commonest case by far is a sum in memory, which is read just before it is written. */
static bool starts_with_update(Nest *nest, ReferenceList references) {
    vec_each (write, references) {
        for (unsigned i = 0; write->writes && i < write_index; i++)
            if (poly_equals(nest, references.items[i]->address, write->address))
                return true;
        if (write->writes)
            return false;
    }
    return false;
}

/* Stores outside the inner loops keep their order anyway, so only a read can call for copies. */
static bool needs_copies(const Finder *f, ReferenceList references) {
    vec_each (reference, references)
        if (!reference->writes || reference->loop != f->plan->loop ||
            LLVMIsAMemIntrinsic(reference->origin))
            return true;
    return false;
}

static Scev *outermost(Nest *nest, PolynomialVec ends, int64_t direction) {
    Scev *greatest = NULL;
    vec_each (end, ends) {
        Scev *own = scev_from_poly(nest, poly_scale(nest, end, direction));
        greatest = greatest ? scev_greatest(nest->evolution, greatest, own, true) : own;
    }
    return scev_multiply(nest->evolution, scev_int(nest->evolution, scev_type(greatest), direction),
                         greatest);
}

static Polynomial as_one(Nest *nest, PolynomialVec ends, Scev *value) {
    Symbol symbol = {.value = value, .typical = poly_typical_value(nest, vec_last(ends))};
    return ends.count == 1 ? ends.items[0] : poly_symbol(nest, symbol);
}

/* All that is read has been written, so the writes span the area. */
static bool measure_area(Finder *f, ScratchArea *area, Polynomial base, PolynomialVec *assumed) {
    Nest *nest = f->nest;
    PolynomialVec lows = {0}, highs = {0};
    vec_each (write, area->references) {
        if (!write->writes)
            continue;
        Polynomial offset = poly_subtract(nest, write->address, base);
        Polynomial low = poly_extreme(nest, offset, write->loop, false, assumed),
                   high = poly_extreme(nest, offset, write->loop, true, assumed);
        high = poly_offset(nest, poly_add(nest, high, write->slack), write->bytes);
        f->found.is_unsettled |= low.is_unknown || high.is_unknown;
        if (low.is_unknown || high.is_unknown || !add_end(nest, &lows, low, false) ||
            !add_end(nest, &highs, high, true))
            return false;
    }
    /* Checking these also makes sure that none is too large to compute. */
    vec_each (high, highs)
        vec_push(nest->arena, assumed,
                 poly_offset(nest, poly_subtract(nest, lows.items[0], high), MOST_BORROWED));
    for (unsigned i = 1; i < lows.count; i++)
        vec_push(
            nest->arena, assumed,
            poly_offset(nest, poly_subtract(nest, lows.items[i], highs.items[0]), MOST_BORROWED));
    Scev *low = outermost(nest, lows, -1), *high = outermost(nest, highs, 1);
    area->start = scev_add(nest->evolution, scev_from_poly(nest, base), low);
    area->size = scev_subtract(nest->evolution, high, low);
    Polynomial first = as_one(nest, lows, low);
    Polynomial size = poly_subtract(nest, as_one(nest, highs, high), first);
    vec_push(nest->arena, assumed, size);
    area->whole = (Reference){.loop = f->plan->loop,
                              .writes = true,
                              .bytes = 1,
                              .base = area->references.items[0]->base,
                              .address = poly_add(nest, base, first),
                              .slack = poly_offset(nest, size, -1)};
    return true;
}

/* If not, the dependence that the report names should be the one that is really there. */
static bool may_be_apart_from_rest(Finder *f, const ScratchArea *area) {
    Proof proof;
    for (unsigned i = 0; i < f->graph->references.count; i++) {
        const Reference *other = &f->graph->references.items[i];
        if (other->base != area->whole.base || vec_has(area->references, other))
            continue;
        vec_each (write, area->references)
            if (write->writes && !prove_apart(f->nest, write, other, &proof))
                return false;
    }
    return true;
}

static bool find_storage(Finder *f, ScratchArea *area) {
    Nest *nest = f->nest;
    bool can_borrow = has_shelf(f->plan->function);
    if (scev_kind(area->size) == SCEV_CONSTANT) {
        int64_t bytes = scev_constant(area->size);
        area->is_on_stack = bytes > 0 && (!can_borrow || f->stack_bytes + bytes <= MOST_ON_STACK);
        f->stack_bytes += area->is_on_stack ? bytes : 0;
    }
    if (area->is_on_stack || !can_borrow)
        return area->is_on_stack;
    Polynomial size = poly_offset(nest, area->whole.slack, 1);
    Inequality fits = {poly_offset(nest, poly_scale(nest, size, -1), MOST_BORROWED), size};
    add_check(nest, &f->found.checks, (Check){.any = {fits}, .count = 1});
    return true;
}

static ReferenceList find_candidates(Finder *f, const Reference *store, bool takes_intrinsics) {
    ReferenceList candidates = {0};
    for (unsigned i = 0; i < f->graph->references.count; i++) {
        const Reference *other = &f->graph->references.items[i];
        if (other->base == store->base && stays_in_place(f->nest, other) &&
            (element_bytes(f->plan, other) == element_bytes(f->plan, store) ||
             (takes_intrinsics && is_plain_intrinsic(other))))
            vec_push(f->nest->arena, &candidates, other);
    }
    return candidates;
}

static bool has_write(ReferenceList references) {
    vec_each (reference, references)
        if (reference->writes)
            return true;
    return false;
}

static void try_area(Finder *f, const Reference *model, ReferenceList candidates) {
    Nest *nest = f->nest;
    if (candidates.count > MAX_REFERENCES || !has_write(candidates) ||
        !needs_copies(f, candidates) || starts_with_update(nest, candidates))
        return;
    ScratchArea *area = NEW(nest->arena, ScratchArea);
    *area = (ScratchArea){candidates, element_bytes(f->plan, model), .name = model->origin};
    PolynomialVec assumed = {0};
    Polynomial base = poly_from_scev(nest, model->base, &assumed);
    if (base.is_unknown || !measure_area(f, area, base, &assumed))
        return;

    Written written = find_written(nest, candidates);
    area->always_writes = written.always_writes;
    area->references = (ReferenceList){0};
    vec_each (reference, candidates) {
        if (!reference->writes && !written.is_covered[reference_index])
            continue;
        vec_push(nest->arena, &area->references, reference);
        vec_each (assumption, reference->assumed)
            vec_push(nest->arena, &assumed, assumption);
    }
    vec_each (assumption, written.assumed)
        vec_push(nest->arena, &assumed, assumption);
    CheckVec checks = {0};
    if (!written.writes_same_elements || !needs_copies(f, area->references) ||
        !keeps_to_elements(f, area, base) || !may_be_apart_from_rest(f, area) ||
        !add_assumptions(nest, &checks, assumed) || !find_storage(f, area))
        return;
    vec_each (check, checks)
        add_check(nest, &f->found.checks, check);
    vec_push(nest->arena, &f->found.areas, area);
}

Scratch find_scratch(Plan *plan, DependenceGraph *graph) {
    Finder f = {plan, graph->nest, graph, .found = {.is_unsettled = false}};
    ReferenceVec all = graph->references;
    if (plan->searched.count > 0 || plan->overtaking.count > 0)
        return f.found;
    Map sizes_tried = {0}; /* a base to a bit for each */
    for (Reference *reference = all.items; reference < all.items + all.count; reference++)
        if (reference->pointer && reference->bytes == 0 && is_plain_intrinsic(reference))
            measure_intrinsic(f.nest, reference);
    for (Reference *model = all.items; model < all.items + all.count; model++) {
        unsigned bytes = element_bytes(plan, model);
        if (__builtin_popcount(bytes) != 1 || bytes > 8 || !stays_in_place(f.nest, model) ||
            LLVMGetPointerAddressSpace(LLVMTypeOf(model->pointer)) != 0)
            continue;
        unsigned *tried = map_get(&sizes_tried, model->base) ?: NEW(plan->arena, unsigned);
        map_put(plan->arena, &sizes_tried, model->base, tried);
        if (!(*tried & bytes) && f.found.areas.count < MAX_AREAS)
            try_area(&f, model, find_candidates(&f, model, *tried == 0));
        *tried |= bytes;
    }
    return f.found;
}

const ScratchArea *scratch_area_of(const Scratch *scratch, LLVMValueRef inst,
                                   LLVMValueRef pointer) {
    vec_each (area, scratch->areas)
        vec_each (reference, area->references)
            if (reference->origin == inst && reference->pointer == pointer)
                return area;
    return NULL;
}
