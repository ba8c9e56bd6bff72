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
    c->fits = LLVMBuildAnd(c->builder, condition, c->fits, "");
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

static LLVMValueRef build_for_lanes(Checker *c, Inequality inequality, unsigned lanes) {
    Polynomial margin = poly_subtract(c->nest, inequality.fixed,
                                      poly_scale(c->nest, inequality.per_lane, lanes - 1));
    if (margin.is_unknown)
        return constant(LLVMTypeOf(c->fits), false);
    LLVMValueRef zero = constant(c->type, 0), sum = zero;
    vec_each_reversed (term, margin.terms)
        sum = LLVMBuildAdd(c->builder, build_term(c, term), sum, "");
    return LLVMBuildICmp(c->builder, LLVMIntSGE, sum, zero, "");
}

static LLVMValueRef build_inequality(Checker *c, Inequality inequality) {
    LLVMValueRef holds = build_for_lanes(c, inequality, c->lanes);
    if (!c->is_short || inequality.per_lane.terms.count == 0)
        return holds;
    return LLVMBuildSelect(c->builder, c->is_short, build_for_lanes(c, inequality, c->fewer_lanes),
                           holds, "");
}

LLVMValueRef build_checks(Checker *c, const Table *table, LLVMValueRef entry, LLVMValueRef so_far) {
    LLVMBuilderRef builder = c->builder;
    vec_each (symbol, c->nest->symbols)
        if (table && symbol.table == table)
            c->symbols[symbol_index] = as_number(c, entry);
    c->fits = LLVMConstAllOnes(LLVMTypeOf(so_far));
    vec_each (check, c->checks) {
        if (table_of_check(c->nest, check) != table)
            continue;
        LLVMValueRef any = LLVMConstNull(LLVMTypeOf(so_far));
        for (unsigned i = 0; i < check.count; i++)
            any = LLVMBuildOr(builder, build_inequality(c, check.any[i]), any, "");
        so_far = LLVMBuildAnd(builder, any, so_far, "");
    }
    return LLVMBuildAnd(builder, c->fits, so_far, "weft.safe");
}

ScevVec inputs_of_checks(const Nest *nest, CheckVec checks) {
    ScevVec inputs = {0};
    for (unsigned i = 0; checks.count > 0 && i < nest->symbols.count; i++) {
        Symbol symbol = nest->symbols.items[i];
        if (symbol.value && !symbol.table)
            vec_push(nest->arena, &inputs, symbol.value);
        if (is_scanned(nest, checks, symbol.table)) {
            vec_push(nest->arena, &inputs, symbol.table->start);
            vec_push(nest->arena, &inputs, symbol.table->step);
            vec_push(nest->arena, &inputs, symbol.table->back_edges);
        }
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
        if (checks.count > 0 && symbol.value && !symbol.table)
            c.symbols[symbol_index] = as_number(&c, map_get(inputs, symbol.value));
    return c;
}

LLVMValueRef build_checks_before(Nest *nest, CheckVec checks, LLVMValueRef before) {
    Map values = {0};
    ScevVec inputs = inputs_of_checks(nest, checks);
    vec_each (scev, inputs)
        map_put(nest->arena, &values, scev, scev_expand(nest->evolution, scev, before));
    LLVMContextRef context = ir_context(before);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderBefore(builder, before);
    Checker c = start_checks(nest, checks, 1, builder, &values);
    LLVMValueRef all =
        build_checks(&c, NULL, NULL, LLVMConstAllOnes(LLVMInt1TypeInContext(context)));
    LLVMDisposeBuilder(builder);
    return all;
}
