/* Turn indices that might wrap into polynomials in the loop counters.
 *
 *     a[(size_t)(unsigned)(k * n + i)]     =>     a[(size_t)k * n + i]
 *
 * A failed check leaves the whole loop scalar, so an index that is likely to wrap by design, or to
 * be out of range where a condition skips it, stays as it is for stride_guess.c. */
#include "vectorize/wrapping.h"

#include "vectorize/counters.h"
#include "vectorize/passes.h"

enum { MAX_DEPTH = 8, MAX_INDICES = 16, LEAST_BITS = 29 };

typedef struct {
    Plan *plan;
    Dependences *dependences;
    Map seen;
    unsigned found;
} Finder;

static bool is_linear(const Inst *inst) {
    return inst->op == OP_ADD || inst->op == OP_SUB || inst->op == OP_MUL || inst->op == OP_SHL ||
           inst->op == OP_PTRADD;
}

/* Whether addresses.c can push an extension down to the leaves on the strength of `flag`. */
static bool has_flags(const Inst *inst, unsigned flag, unsigned depth) {
    if (is_uniform(inst))
        return true;
    if (inst->op == OP_PHI && is_header(inst->block))
        return value_from_latch(inst)->flags & flag && depth < MAX_DEPTH &&
               has_flags(value_on_entry(inst), flag, depth + 1);
    bool has_all = inst->flags & flag && depth < MAX_DEPTH;
    for (unsigned i = 0; has_all && is_linear(inst) && i < inst->operands.count; i++)
        has_all = has_flags(operand(inst, i), flag, depth + 1);
    return has_all;
}

/* LLVM writes an extension as a mask or two shifts where the counter is wide already. */
static bool may_wrap(const Inst *index) {
    bool is_signed = index->op == OP_SEXT || index->flags & NON_NEGATIVE;
    if (index->op == OP_SEXT || index->op == OP_ZEXT)
        return !has_flags(operand(index, 0), is_signed ? NO_SIGNED_WRAP : NO_UNSIGNED_WRAP, 0);
    return index->op == OP_AND || index->op == OP_ASHR;
}

static bool wraps_by_design(const Plan *plan, Scev *scev, unsigned depth) {
    if (scev_is_available_before(plan->evolution, scev, plan->loop) ||
        scev_kind(scev) == SCEV_OTHER)
        return false;
    bool wraps = depth == MAX_DEPTH || type_bits(plan, scev_type(scev)) < LEAST_BITS;
    for (unsigned i = 0; !wraps && i < scev_operand_count(scev); i++)
        wraps = wraps_by_design(plan, scev_operand(scev, i), depth + 1);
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

static Region *region_counted_by(const Block *block, const IrLoop *loop) {
    Region *region = block->region;
    while (region && region->header->origin != ir_loop_header(loop))
        region = region->parent;
    return region;
}

static bool can_build(const Algebra *algebra, Polynomial value, const Block *block) {
    vec_each (term, value.terms) {
        for (unsigned i = 0; i < term.degree; i++) {
            Symbol symbol = algebra->symbols.items[term.symbols[i]];
            if (symbol.table || (symbol.value && type_is_pointer(scev_type(symbol.value))) ||
                (symbol.counted && symbol.counted != algebra->plan->loop &&
                 !region_counted_by(block, symbol.counted)))
                return false;
        }
    }
    return !value.is_unknown;
}

static bool can_check(const Algebra *algebra, PolynomialVec assumed) {
    vec_each (assumption, assumed) {
        int64_t constant;
        const Table *table = NULL;
        if (assumption.is_unknown || !poly_find_table(algebra, assumption, &table) || table ||
            (poly_is_constant(assumption, &constant) && constant < 0))
            return false;
    }
    return true;
}

/* The check guesses the sign of a variable stride. For a signed index that may well be wrong. */
static bool has_constant_strides(const Algebra *algebra, Polynomial value) {
    vec_each (term, value.terms)
        for (unsigned i = 0; term.degree > 1 && i < term.degree; i++)
            if (algebra->symbols.items[term.symbols[i]].counted)
                return false;
    return true;
}

static void try_index(Finder *finder, const Inst *access, const Inst *index) {
    Plan *plan = finder->plan;
    Dependences *dependences = finder->dependences;
    Scev *scev = scev_of(plan->evolution, index->origin);
    if (finder->found == MAX_INDICES || map_get(&dependences->exact_indices, index->origin) ||
        wraps_by_design(plan, scev, 0))
        return;
    PolynomialVec assumed = {0};
    Polynomial *value = NEW(plan->arena, Polynomial);
    Algebra *algebra = &dependences->algebra;
    *value = poly_from_scev(algebra, scev, &assumed);
    bool is_likely = index->op == OP_SEXT || index->op == OP_ASHR
                         ? has_constant_strides(algebra, *value)
                         : runs_in_every_trip(plan, access->block);
    if (!is_likely || !can_check(algebra, assumed) || !can_build(algebra, *value, index->block))
        return;
    int64_t constant;
    vec_each (assumption, assumed)
        if (!poly_is_constant(assumption, &constant))
            merge_into_checks(dependences, (Check){{{.fixed = assumption}}, 1});
    map_put(plan->arena, &dependences->exact_indices, index->origin, value);
    finder->found++;
}

static void search_address(Finder *finder, const Inst *access, const Inst *part, unsigned depth) {
    if (!is_varying(part) || map_get(&finder->seen, part) == access)
        return;
    map_put(finder->plan->arena, &finder->seen, part, (void *)access);
    if (part->is_original && part->type == int_type(finder->plan, 64) && may_wrap(part))
        try_index(finder, access, part);
    for (unsigned i = 0; is_linear(part) && depth < MAX_DEPTH && i < part->operands.count; i++)
        search_address(finder, access, operand(part, i), depth + 1);
}

void assume_no_wrapping(Plan *plan, Dependences *dependences) {
    Finder finder = {plan, dependences, .found = 0};
    dependences->overlap_checks = dependences->checks.count;
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            if (is_access(inst) && offset_type(plan) == int_type(plan, 64) &&
                plan->searched.count == 0)
                search_address(&finder, inst, operand(inst, 0), 0);
}

static Inst *build_symbol(Builder *b, Map *counters, Symbol symbol) {
    Plan *plan = b->plan;
    LLVMTypeRef wide = offset_type(plan);
    if (symbol.value)
        return build_resize(b, plan_invariant(plan, symbol.value), wide);
    if (symbol.counted != plan->loop)
        return trips_so_far(plan, counters, region_counted_by(b->block, symbol.counted));
    return build_inst(b, OP_INDUCTION, wide, plan_int(plan, wide, 0), plan_int(plan, wide, 1),
                      NULL);
}

static bool run(Plan *plan, const PassContext *context) {
    const Dependences *dependences = context->dependences;
    Map counters = {0};
    InstVec insts = plan_list_insts(plan);
    vec_each (index, insts) {
        const Polynomial *value =
            index->is_original ? map_get(&dependences->exact_indices, index->origin) : NULL;
        if (!value)
            continue;
        Builder b = builder_before(plan, index);
        Inst *sum = plan_int(plan, index->type, 0);
        vec_each_reversed (term, value->terms) {
            Inst *product = plan_int(plan, index->type, term.coefficient);
            for (unsigned i = 0; i < term.degree; i++) {
                Symbol symbol = dependences->algebra.symbols.items[term.symbols[i]];
                product = build_binary(&b, OP_MUL, build_symbol(&b, &counters, symbol), product);
            }
            sum = build_binary(&b, OP_ADD, sum, product);
        }
        inst_replace(index, sum);
    }
    return dependences->exact_indices.count > 0;
}

const Pass pass_exact_indices = {.name = "exact-indices", .run = run};
