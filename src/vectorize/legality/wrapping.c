/* Find the indices and compares that are better seen over the integers.
 *
 *     a[(size_t)(unsigned)(k * n + i)]     =>     a[(size_t)k * n + i]       which is contiguous
 *     for (u = i - r; u <= i + r; u++)     =>     trips - 2 * r <= 0         in all lanes alike
 *
 * A failed check leaves the whole loop scalar, so an index that is likely to wrap by design, or to
 * be out of range where a condition skips it, stays as it is for stride_guess.c. */
#include "vectorize/legality/wrapping.h"

#include "vectorize/analysis/affine.h"
#include "vectorize/pass/pass.h"

enum { MAX_VALUES = 16, LEAST_BITS = 29, MAX_STEP = 1 << 10 };
static const Polynomial UNKNOWN = {.is_unknown = true};

typedef struct {
    Plan *plan;
    Dependences *dependences;
    Map *values, seen;
} Finder;

static bool is_linear(const Inst *inst) {
    return inst->op == OP_ADD || inst->op == OP_SUB || inst->op == OP_MUL || inst->op == OP_SHL ||
           inst->op == OP_PTRADD;
}

/* Whether addresses.c can push an extension down to the leaves on the strength of `flag`. */
static bool has_flags(const Inst *inst, unsigned flag, unsigned *budget) {
    if (is_uniform(inst))
        return true;
    if (inst->op == OP_PHI && is_header(inst->block))
        return value_from_latch(inst)->flags & flag && spend(budget) &&
               has_flags(value_on_entry(inst), flag, budget);
    bool has_all = inst->flags & flag && spend(budget);
    for (unsigned i = 0; has_all && is_linear(inst) && i < inst->operands.count; i++)
        has_all = has_flags(operand(inst, i), flag, budget);
    return has_all;
}

/* LLVM writes an extension as a mask or two shifts where the counter is wide already. A quotient is
 * linear too, if the counter's step is a multiple of the divisor. */
static bool may_wrap(const Inst *index) {
    bool is_signed = index->op == OP_SEXT || index->flags & NON_NEGATIVE;
    if (index->op == OP_SEXT || index->op == OP_ZEXT)
        return !has_flags(operand(index, 0), is_signed ? NO_SIGNED_WRAP : NO_UNSIGNED_WRAP,
                          &(unsigned){EXPRESSION_BUDGET});
    return index->op == OP_AND || index->op == OP_ASHR || index->op == OP_LSHR ||
           index->op == OP_UDIV || index->op == OP_SDIV;
}

static bool wraps_by_design(const Plan *plan, Scev *scev, unsigned *budget) {
    if (scev_is_available_before(plan->evolution, scev, plan->loop) ||
        scev_kind(scev) == SCEV_OTHER)
        return false;
    bool wraps = !spend(budget) || type_bits(plan, scev_type(scev)) < LEAST_BITS;
    for (unsigned i = 0; !wraps && i < scev_operand_count(scev); i++)
        wraps = wraps_by_design(plan, scev_operand(scev, i), budget);
    return wraps;
}

/* The guard of an inner loop does not count as a condition. */
static bool runs_in_every_trip(const Plan *plan, const Block *block) {
    for (const Region *region = block->region; region; region = block->region) {
        if (!dominates(block, region->latch))
            return false;
        block = region->preheader;
        while (block->predecessors.count == 1 && !block->condition)
            block = block->dominator;
        if (has_divergent_branch(block))
            return false;
    }
    return dominates(block, plan->exit);
}

Region *region_counted_by(const Block *block, const IrLoop *loop) {
    Region *region = block->region;
    while (region && region->header->origin != ir_loop_header(loop))
        region = region->parent;
    return region;
}

static bool can_build(const Nest *nest, Polynomial value, const Block *block) {
    vec_each (term, value.terms) {
        for (unsigned i = 0; i < term.degree; i++) {
            Symbol symbol = nest->symbols.items[term.symbols[i]];
            if (symbol.table || (symbol.value && type_is_pointer(scev_type(symbol.value))) ||
                (symbol.counted && symbol.counted != first_root(nest) &&
                 !region_counted_by(block, symbol.counted)))
                return false;
        }
    }
    return !value.is_unknown;
}

static bool uses_table(const Nest *nest, PolynomialVec assumed) {
    const Table *table = NULL;
    vec_each (assumption, assumed)
        poly_find_table(nest, assumption, &table);
    return table;
}

/* The check guesses the sign of a variable stride. For a signed index that may well be wrong. */
static bool has_constant_strides(const Nest *nest, Polynomial value) {
    vec_each (term, value.terms)
        for (unsigned i = 0; term.degree > 1 && i < term.degree; i++)
            if (nest->symbols.items[term.symbols[i]].counted)
                return false;
    return true;
}

/* As `i + 1` is, wherever it is used. It could only wrap in a loop of billions of trips. */
static bool is_never_negative(const Nest *nest, Polynomial value) {
    vec_each (term, value.terms)
        if (term.coefficient < 0 || term.degree > 1 ||
            (term.degree == 1 && !nest->symbols.items[term.symbols[0]].counted))
            return false;
    return true;
}

static void record(Finder *finder, const Inst *inst, Polynomial value, PolynomialVec assumed) {
    Dependences *dependences = finder->dependences;
    if (finder->values->count == MAX_VALUES || uses_table(dependences->nest, assumed) ||
        !can_build(dependences->nest, value, inst->block) ||
        !add_assumptions(dependences->nest, &dependences->checks, assumed))
        return;
    Polynomial *kept = NEW(finder->plan->arena, Polynomial);
    *kept = value;
    map_put(finder->plan->arena, finder->values, inst->origin, kept);
}

static void try_index(Finder *finder, const Inst *access, const Inst *index) {
    Plan *plan = finder->plan;
    Nest *nest = finder->dependences->nest;
    Scev *scev = scev_of(plan->evolution, index->origin);
    if (map_get(finder->values, index->origin) ||
        wraps_by_design(plan, scev, &(unsigned){EXPRESSION_BUDGET}))
        return;
    PolynomialVec assumed = {0};
    Polynomial value = poly_from_scev(nest, scev, &assumed);
    if (index->op == OP_SEXT || index->op == OP_ASHR
            ? has_constant_strides(nest, value)
            : runs_in_every_trip(plan, access->block) || is_never_negative(nest, value))
        record(finder, index, value, assumed);
}

/* In 64 bits, what starts far from the limits cannot get there. */
static Polynomial assume_small(Nest *nest, Polynomial value, bool is_signed,
                               PolynomialVec *assumed) {
    const int64_t limit = INT64_C(1) << 60;
    Polynomial start, slope = poly_coefficient(nest, value, first_root(nest), &start);
    int64_t step;
    if (!poly_is_constant(slope, &step) || step > MAX_STEP || step < (is_signed ? -MAX_STEP : 0) ||
        poly_has_counter(nest, start))
        return UNKNOWN;
    vec_push(nest->arena, assumed, poly_offset(nest, start, is_signed ? limit : 0));
    vec_push(nest->arena, assumed, poly_offset(nest, poly_scale(nest, start, -1), limit));
    return value;
}

/* One side of a compare. An inner loop's counter is followed by hand, as its trips are unknown. */
static Polynomial side_of(Finder *finder, const Inst *side, bool is_signed,
                          PolynomialVec *assumed) {
    Plan *plan = finder->plan;
    Nest *nest = finder->dependences->nest;
    bool is_wide = side->type == offset_type(plan);
    const Inst *phi = side->op == OP_ADD ? operand(side, 0) : side;
    if (phi->op != OP_PHI || !is_header(phi->block)) {
        if (!side->is_original || type_bits(plan, side->type) < 32)
            return UNKNOWN;
        Scev *scev = scev_of(plan->evolution, side->origin);
        if (wraps_by_design(plan, scev, &(unsigned){EXPRESSION_BUDGET}))
            return UNKNOWN;
        return is_wide ? assume_small(nest, poly_from_scev(nest, scev, assumed), is_signed, assumed)
                       : poly_from_scev(
                             nest, scev_extend(plan->evolution, scev, offset_type(plan), is_signed),
                             assumed);
    }
    const Inst *next = value_from_latch(phi);
    int64_t step;
    if ((side != phi && side != next) || !phi->block->origin ||
        !find_step(plan, phi->block->region, (Inst *)phi, &step) || step > MAX_STEP ||
        step < (is_signed ? -MAX_STEP : 0) ||
        !(is_wide || next->flags & (is_signed ? NO_SIGNED_WRAP : NO_UNSIGNED_WRAP)))
        return UNKNOWN;
    Polynomial trips = poly_symbol(
        nest, (Symbol){.counted = ir_loop_of_block(plan->analyses, phi->block->origin)});
    return poly_add(nest, side_of(finder, value_on_entry(phi), is_signed, assumed),
                    poly_scale(nest, poly_offset(nest, trips, side == next), step));
}

static void try_compare(Finder *finder, const Inst *compare) {
    Nest *nest = finder->dependences->nest;
    const Inst *left = operand(compare, 0), *right = operand(compare, 1);
    bool is_signed = is_signed_order(compare->detail);
    if (!compare->is_original || !is_varying(compare) || !compare->block->region ||
        !type_is_integer(left->type) || stride_of(left) == 0 ||
        stride_of(left) != stride_of(right) ||
        (!is_signed && !runs_in_every_trip(finder->plan, compare->block)))
        return;
    PolynomialVec assumed = {0};
    Polynomial minuend = side_of(finder, left, is_signed, &assumed);
    Polynomial gap = poly_subtract(nest, minuend, side_of(finder, right, is_signed, &assumed));
    if (has_constant_strides(nest, minuend) && has_constant_strides(nest, gap))
        record(finder, compare, gap, assumed);
}

static void search_address(Finder *finder, const Inst *access, const Inst *part, unsigned *budget) {
    if (!is_varying(part) || map_get(&finder->seen, part) == access)
        return;
    map_put(finder->plan->arena, &finder->seen, part, (void *)access);
    if (part->is_original && part->type == int_type(finder->plan, 64) && may_wrap(part))
        try_index(finder, access, part);
    for (unsigned i = 0; is_linear(part) && i < part->operands.count && spend(budget); i++)
        search_address(finder, access, operand(part, i), budget);
}

const Map *assume_no_wrapping(Plan *plan, Dependences *dependences) {
    Finder finder = {plan, dependences, NEW(plan->arena, Map), .seen = {0}};
    if (offset_type(plan) != int_type(plan, 64) || plan->searched.count > 0)
        return finder.values;
    vec_each (block, plan->blocks) {
        each_inst (inst, block) {
            if (is_access(inst))
                search_address(&finder, inst, operand(inst, 0), &(unsigned){EXPRESSION_BUDGET});
            else if (inst->op == OP_ICMP)
                try_compare(&finder, inst);
        }
    }
    return finder.values;
}
