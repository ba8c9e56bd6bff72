#include "depend/build_checks.h"

#include <math.h>

/* No polynomial overflows if none of its terms is larger than this, but for the constant. */
static const int64_t LARGEST_TERM = INT64_C(1) << 56, LARGEST_CONSTANT = INT64_C(1) << 61;
/* One test of a product then serves for all of its usual coefficients. */
static const int64_t LARGEST_PRODUCT = INT64_C(1) << 40;

static LLVMValueRef constant(LLVMTypeRef type, int64_t value) {
    return LLVMConstInt(type, (uint64_t)value, true);
}

static LLVMValueRef as_number(const Checker *c, LLVMValueRef value) {
    LLVMBuilderRef builder = c->builder;
    return LLVMBuildFreeze(builder,
                           type_is_pointer(LLVMTypeOf(value))
                               ? LLVMBuildPtrToInt(builder, value, c->type, "")
                               : LLVMBuildSExtOrBitCast(builder, value, c->type, ""),
                           "");
}

/* An address counts as small: all that matters is how far it is from others in its object. */
static double magnitude_of(const Checker *c, unsigned number) {
    Symbol symbol = c->nest->symbols.items[number];
    return type_is_pointer(scev_type(symbol.value))
               ? (double)LARGEST_PRODUCT
               : ldexp(1, (int)bits_of_scev(c->nest, symbol.value) - 1);
}

static void require_fit(Checker *c, LLVMValueRef condition) {
    c->fits = BUILD(c, And, condition, c->fits);
}

static LLVMValueRef build_exact_product(Checker *c, LLVMValueRef a, LLVMValueRef b) {
    LLVMBuilderRef builder = c->builder;
    LLVMValueRef pair = ir_build_intrinsic(builder, "llvm.smul.with.overflow", &c->type, 1,
                                           (LLVMValueRef[]){a, b}, 2);
    require_fit(c, LLVMBuildNot(builder, LLVMBuildExtractValue(builder, pair, 1, ""), ""));
    return LLVMBuildExtractValue(builder, pair, 0, "");
}

static LLVMValueRef build_term(Checker *c, Monomial term) {
    LLVMBuilderRef builder = c->builder;
    double magnitude = 1, factor = fabs((double)term.coefficient);
    if (term.degree == 0) {
        require_fit(c,
                    LLVMConstInt(LLVMTypeOf(c->fits), factor <= (double)LARGEST_CONSTANT, false));
        return constant(c->type, term.coefficient);
    }
    LLVMValueRef product = NULL;
    for (unsigned i = 0; i < term.degree; i++) {
        LLVMValueRef symbol = c->symbols[term.symbols[i]];
        magnitude *= magnitude_of(c, term.symbols[i]);
        product = !product             ? symbol
                  : magnitude < 0x1p63 ? LLVMBuildMul(builder, product, symbol, "")
                                       : build_exact_product(c, product, symbol);
    }
    if (magnitude * factor > (double)LARGEST_TERM) {
        int64_t limit = (int64_t)fmin((double)LARGEST_PRODUCT, (double)LARGEST_TERM / factor);
        LLVMValueRef raised = LLVMBuildAdd(builder, product, constant(c->type, limit), "");
        require_fit(c,
                    LLVMBuildICmp(builder, LLVMIntULT, raised, constant(c->type, 2 * limit), ""));
    }
    return LLVMBuildMul(builder, product, constant(c->type, term.coefficient), "");
}

static LLVMValueRef build_polynomial(Checker *c, Polynomial a) {
    LLVMValueRef sum = constant(c->type, 0);
    vec_each_reversed (term, a.terms)
        sum = BUILD(c, Add, build_term(c, term), sum);
    return sum;
}

static LLVMValueRef build_for_lanes(Checker *c, Inequality inequality, unsigned lanes) {
    Polynomial margin = poly_subtract(c->nest, inequality.fixed,
                                      poly_scale(c->nest, inequality.per_lane, lanes - 1));
    if (margin.is_unknown)
        return constant(LLVMTypeOf(c->fits), false);
    return LLVMBuildICmp(c->builder, LLVMIntSGE, build_polynomial(c, margin), constant(c->type, 0),
                         "");
}

static LLVMValueRef build_inequality(Checker *c, Inequality inequality) {
    LLVMValueRef holds = build_for_lanes(c, inequality, c->lanes);
    if (!c->is_short || inequality.per_lane.terms.count == 0)
        return holds;
    return LLVMBuildSelect(c->builder, c->is_short, build_for_lanes(c, inequality, c->fewer_lanes),
                           holds, "");
}

static LLVMValueRef build_outermost(Checker *c, PolynomialVec ends, LLVMIntPredicate is_further) {
    LLVMValueRef outermost = NULL;
    vec_each (end, ends) {
        LLVMValueRef value = build_polynomial(c, end);
        outermost = !outermost
                        ? value
                        : LLVMBuildSelect(c->builder, BUILD(c, ICmp, is_further, value, outermost),
                                          value, outermost, "");
    }
    return outermost;
}

enum { FOOTPRINTS_AT_ONCE = 4 };

/* The ends of as many footprints, by their numbers, as scalars and as vectors. */
typedef struct {
    LLVMValueRef low[FOOTPRINTS_AT_ONCE], high[FOOTPRINTS_AT_ONCE], lows, highs;
} Ends;

static LLVMValueRef build_with_lane(Checker *c, LLVMValueRef vector, unsigned lane,
                                    LLVMValueRef value) {
    return BUILD(c, InsertElement, vector, value, constant(c->type, lane));
}

static LLVMValueRef build_splat(Checker *c, LLVMValueRef value) {
    LLVMValueRef none = LLVMGetPoison(LLVMVectorType(c->type, FOOTPRINTS_AT_ONCE));
    LLVMTypeRef indices =
        LLVMVectorType(LLVMInt32TypeInContext(ir_context(value)), FOOTPRINTS_AT_ONCE);
    return LLVMBuildShuffleVector(c->builder, build_with_lane(c, none, 0, value), none,
                                  LLVMConstNull(indices), "");
}

static void build_ends(Checker *c, Ends *all, const Footprint *footprint) {
    Ends *ends = &all[footprint->number / FOOTPRINTS_AT_ONCE];
    unsigned lane = footprint->number % FOOTPRINTS_AT_ONCE;
    if (ends->low[lane])
        return;
    LLVMValueRef zeros = LLVMConstNull(LLVMVectorType(c->type, FOOTPRINTS_AT_ONCE));
    ends->low[lane] = build_outermost(c, footprint->lows, LLVMIntSLT);
    ends->high[lane] = build_outermost(c, footprint->highs, LLVMIntSGT);
    ends->lows = build_with_lane(c, ends->lows ?: zeros, lane, ends->low[lane]);
    ends->highs = build_with_lane(c, ends->highs ?: zeros, lane, ends->high[lane]);
}

/* Sets the sign of a lane of `overlaps` if a footprint overlaps one that it avoids. Two do if each
 * starts below the end of the other. */
static LLVMValueRef build_overlaps(Checker *c, const Ends *all, const Footprint *footprint,
                                   LLVMValueRef overlaps) {
    LLVMBuilderRef builder = c->builder;
    LLVMValueRef masks[MAX_FOOTPRINTS / FOOTPRINTS_AT_ONCE] = {0};
    vec_each (other, footprint->avoided) {
        LLVMValueRef *mask = &masks[other->number / FOOTPRINTS_AT_ONCE];
        *mask = build_with_lane(c, *mask ?: LLVMConstNull(LLVMTypeOf(overlaps)),
                                other->number % FOOTPRINTS_AT_ONCE, constant(c->type, -1));
    }
    const Ends *own = &all[footprint->number / FOOTPRINTS_AT_ONCE];
    LLVMValueRef low = build_splat(c, own->low[footprint->number % FOOTPRINTS_AT_ONCE]);
    LLVMValueRef high = build_splat(c, own->high[footprint->number % FOOTPRINTS_AT_ONCE]);
    for (unsigned i = 0; i < COUNT_OF(masks); i++) {
        if (!masks[i])
            continue;
        LLVMValueRef from_above = LLVMBuildSub(builder, low, all[i].highs, "");
        LLVMValueRef both =
            LLVMBuildAnd(builder, from_above, LLVMBuildSub(builder, all[i].lows, high, ""), "");
        overlaps = LLVMBuildOr(builder, LLVMBuildAnd(builder, both, masks[i], ""), overlaps, "");
    }
    return overlaps;
}

static LLVMValueRef build_footprints_apart(Checker *c) {
    Ends all[MAX_FOOTPRINTS / FOOTPRINTS_AT_ONCE] = {0};
    vec_each (check, c->checks) {
        if (!check.footprint)
            continue;
        build_ends(c, all, check.footprint);
        vec_each (other, check.footprint->avoided)
            build_ends(c, all, other);
    }
    LLVMValueRef zeros = LLVMConstNull(LLVMVectorType(c->type, FOOTPRINTS_AT_ONCE)),
                 overlaps = zeros;
    vec_each (check, c->checks)
        if (check.footprint)
            overlaps = build_overlaps(c, all, check.footprint, overlaps);
    LLVMValueRef signs = BUILD(c, ICmp, LLVMIntSLT, overlaps, zeros);
    LLVMTypeRef bits = LLVMIntTypeInContext(ir_context(zeros), FOOTPRINTS_AT_ONCE);
    return BUILD(c, IsNull, LLVMBuildBitCast(c->builder, signs, bits, ""));
}

void set_ends(Checker *c, const Table *leader, LLVMValueRef least, LLVMValueRef greatest) {
    vec_each (symbol, c->nest->symbols)
        if (symbol.scanned == leader)
            c->symbols[symbol_index] = as_number(c, symbol.is_greatest ? greatest : least);
}

LLVMValueRef build_checks(Checker *c, const Table *table, LLVMValueRef entry, LLVMValueRef so_far) {
    LLVMBuilderRef builder = c->builder;
    vec_each (symbol, c->nest->symbols)
        if (table && symbol.table == table)
            c->symbols[symbol_index] = as_number(c, entry);
    c->fits = LLVMConstAllOnes(LLVMTypeOf(so_far));
    bool has_footprints = false;
    vec_each (check, c->checks) {
        if (table_of_check(c->nest, check) != table ||
            (c->has_scanned ? !table && !follows_scans(c->nest, check)
                            : follows_scans(c->nest, check)))
            continue;
        if (check.footprint) {
            has_footprints = true;
            continue;
        }
        LLVMValueRef any = LLVMConstNull(LLVMTypeOf(so_far));
        for (unsigned i = 0; i < check.count; i++)
            any = LLVMBuildOr(builder, build_inequality(c, check.any[i]), any, "");
        so_far = LLVMBuildAnd(builder, any, so_far, "");
    }
    if (has_footprints)
        so_far = LLVMBuildAnd(builder, build_footprints_apart(c), so_far, "");
    return LLVMBuildAnd(builder, c->fits, so_far, "weft.safe");
}

static bool is_input(Symbol symbol) {
    return symbol.value && !symbol.table && !symbol.scanned;
}

ScevVec inputs_of_checks(const Nest *nest, CheckVec checks) {
    ScevVec inputs = {0};
    vec_each (symbol, nest->symbols)
        if (checks.count > 0 && is_input(symbol))
            vec_push(nest->arena, &inputs, symbol.value);
    for (unsigned i = 0; i < nest->tables.count; i++) {
        const Table *table = &nest->tables.items[i];
        Scev *parts[] = {table->start, table->along.step, table->along.back_edges,
                         table->across.step, table->across.back_edges};
        if (!is_scanned(nest, checks, table))
            continue;
        for (unsigned k = 0; k < COUNT_OF(parts) && parts[k]; k++)
            vec_push(nest->arena, &inputs, parts[k]);
    }
    return inputs;
}

Checker start_checks(Nest *nest, CheckVec checks, unsigned lanes, LLVMBuilderRef builder,
                     const Map *inputs) {
    Checker c = {nest,
                 checks,
                 lanes,
                 builder,
                 LLVMInt64TypeInContext(ir_context(nest->function)),
                 .symbols = NEW_ARRAY(nest->arena, LLVMValueRef, nest->symbols.count)};
    vec_each (symbol, nest->symbols)
        if (checks.count > 0 && is_input(symbol))
            c.symbols[symbol_index] = as_number(&c, map_get(inputs, symbol.value));
    return c;
}
