/* Emit the run-time checks that a loop's dependences need. */
#include "vectorize/emit/checks.h"

#include "report/report.h"

#include <math.h>

/* No polynomial overflows if none of its terms is larger than this, but for the constant. */
static const int64_t LARGEST_TERM = INT64_C(1) << 56, LARGEST_CONSTANT = INT64_C(1) << 61;
/* One test of a product then serves for all of its usual coefficients. */
static const int64_t LARGEST_PRODUCT = INT64_C(1) << 40;

typedef struct {
    Emitter *e;
    const Dependences *dependences;
    unsigned lanes;
    LLVMTypeRef type;
    LLVMValueRef *symbols; /* by number */
    LLVMValueRef fits;     /* whether all terms so far are small enough */
} Checker;

static LLVMValueRef as_number(const Checker *c, LLVMValueRef value) {
    LLVMBuilderRef builder = c->e->builder;
    return LLVMBuildFreeze(builder,
                           type_is_pointer(LLVMTypeOf(value))
                               ? LLVMBuildPtrToInt(builder, value, c->type, "")
                               : LLVMBuildSExtOrBitCast(builder, value, c->type, ""),
                           "");
}

static LLVMValueRef invariant(const Checker *c, Scev *scev) {
    return map_get(c->e->invariants, scev);
}

/* An address counts as small: all that matters is how far it is from others in its object. */
static double magnitude_of(const Checker *c, unsigned number) {
    Symbol symbol = c->dependences->algebra.symbols.items[number];
    return type_is_pointer(scev_type(symbol.value))
               ? (double)LARGEST_PRODUCT
               : ldexp(1, (int)type_bits(c->e->plan, scev_type(symbol.value)) - 1);
}

static void require_fit(Checker *c, LLVMValueRef condition) {
    c->fits = LLVMBuildAnd(c->e->builder, condition, c->fits, "");
}

static LLVMValueRef emit_exact_product(Checker *c, LLVMValueRef a, LLVMValueRef b) {
    LLVMBuilderRef builder = c->e->builder;
    LLVMValueRef pair =
        emit_intrinsic(c->e, "llvm.smul.with.overflow", &c->type, 1, (LLVMValueRef[]){a, b}, 2);
    require_fit(c, LLVMBuildNot(builder, LLVMBuildExtractValue(builder, pair, 1, ""), ""));
    return LLVMBuildExtractValue(builder, pair, 0, "");
}

static LLVMValueRef emit_term(Checker *c, Monomial term) {
    LLVMBuilderRef builder = c->e->builder;
    double magnitude = 1, factor = fabs((double)term.coefficient);
    if (term.degree == 0) {
        require_fit(c, const_int(LLVMTypeOf(c->fits), factor <= (double)LARGEST_CONSTANT));
        return const_int(c->type, term.coefficient);
    }
    LLVMValueRef product = NULL;
    for (unsigned i = 0; i < term.degree; i++) {
        LLVMValueRef symbol = c->symbols[term.symbols[i]];
        magnitude *= magnitude_of(c, term.symbols[i]);
        product = !product             ? symbol
                  : magnitude < 0x1p63 ? LLVMBuildMul(builder, product, symbol, "")
                                       : emit_exact_product(c, product, symbol);
    }
    if (magnitude * factor > (double)LARGEST_TERM) {
        int64_t limit = (int64_t)fmin((double)LARGEST_PRODUCT, (double)LARGEST_TERM / factor);
        LLVMValueRef raised = LLVMBuildAdd(builder, product, const_int(c->type, limit), "");
        require_fit(c,
                    LLVMBuildICmp(builder, LLVMIntULT, raised, const_int(c->type, 2 * limit), ""));
    }
    return LLVMBuildMul(builder, product, const_int(c->type, term.coefficient), "");
}

static LLVMValueRef emit_inequality(Checker *c, Inequality inequality) {
    Algebra algebra = c->dependences->algebra;
    Polynomial margin = poly_subtract(&algebra, inequality.fixed,
                                      poly_scale(&algebra, inequality.per_lane, c->lanes - 1));
    if (margin.is_unknown)
        return const_int(LLVMTypeOf(c->fits), false);
    LLVMValueRef zero = const_int(c->type, 0), sum = zero;
    vec_each_reversed (term, margin.terms)
        sum = LLVMBuildAdd(c->e->builder, emit_term(c, term), sum, "");
    return LLVMBuildICmp(c->e->builder, LLVMIntSGE, sum, zero, "");
}

/* Those that read `table`, or those that read none. They fail if a term is too large to trust. */
static LLVMValueRef emit_inequalities(Checker *c, const Table *table, LLVMValueRef all) {
    LLVMBuilderRef builder = c->e->builder;
    c->fits = const_int(LLVMTypeOf(all), true);
    vec_each (check, c->dependences->checks) {
        if (table_of_check(&c->dependences->algebra, check) != table)
            continue;
        LLVMValueRef any = const_int(LLVMTypeOf(all), false);
        for (unsigned i = 0; i < check.count; i++)
            any = LLVMBuildOr(builder, emit_inequality(c, check.any[i]), any, "");
        all = LLVMBuildAnd(builder, any, all, "");
    }
    return LLVMBuildAnd(builder, c->fits, all, "weft.safe");
}

static void emit_table_scan(Checker *c, const Table *table, unsigned symbol,
                            LLVMBasicBlockRef failed) {
    Emitter *e = c->e;
    LLVMBuilderRef builder = e->builder;
    LLVMTypeRef flag = int_type(e->plan, 1);
    LLVMValueRef last =
        LLVMBuildZExtOrBitCast(builder, invariant(c, table->back_edges), c->type, "");
    emit_go_on_if(e, table->is_reached, failed);
    LLVMBasicBlockRef before = LLVMGetInsertBlock(builder), scan = emit_block(e, "weft.scan");
    LLVMBasicBlockRef after = emit_block(e, "weft.scanned");
    LLVMBuildBr(builder, scan);

    LLVMPositionBuilderAtEnd(builder, scan);
    LLVMValueRef index = LLVMBuildPhi(builder, c->type, ""),
                 so_far = LLVMBuildPhi(builder, flag, "");
    LLVMValueRef offset = LLVMBuildMul(builder, index, invariant(c, table->step), "");
    LLVMValueRef entry = LLVMBuildLoad2(builder, LLVMTypeOf(table->load),
                                        emit_offset(e, invariant(c, table->start), offset), "");
    LLVMSetAlignment(entry, LLVMGetAlignment(table->load));
    c->symbols[symbol] = as_number(c, entry);
    LLVMValueRef all = emit_inequalities(c, table, so_far);
    LLVMValueRef next = LLVMBuildAdd(builder, index, const_int(c->type, 1), "");
    LLVMBasicBlockRef sources[] = {before, scan};
    LLVMAddIncoming(index, (LLVMValueRef[]){const_int(c->type, 0), next}, sources, 2);
    LLVMAddIncoming(so_far, (LLVMValueRef[]){const_int(flag, true), all}, sources, 2);
    LLVMValueRef again = LLVMBuildICmp(builder, LLVMIntNE, index, last, "");
    mark_vector_loop(e->plan->context, LLVMBuildCondBr(builder, again, scan, after), NULL);
    report_origin(report_of(header_holder(scan)), FROM_SCAN);

    LLVMPositionBuilderAtEnd(builder, after);
    emit_go_on_if(e, all, failed);
}

ScevVec inputs_of_checks(const Dependences *dependences) {
    Arena *arena = dependences->algebra.plan->arena;
    ScevVec inputs = {0};
    for (unsigned i = 0; dependences->checks.count > 0 && i < dependences->algebra.symbols.count;
         i++) {
        Symbol symbol = dependences->algebra.symbols.items[i];
        if (symbol.value && !symbol.table)
            vec_push(arena, &inputs, symbol.value);
        if (is_scanned(dependences, symbol.table)) {
            vec_push(arena, &inputs, symbol.table->start);
            vec_push(arena, &inputs, symbol.table->step);
            vec_push(arena, &inputs, symbol.table->back_edges);
        }
    }
    return inputs;
}

void emit_checks(Emitter *e, const Dependences *dependences, unsigned lanes,
                 LLVMBasicBlockRef failed) {
    if (dependences->checks.count == 0)
        return;
    const Algebra *algebra = &dependences->algebra;
    Checker c = {e, dependences, lanes, int_type(e->plan, 64),
                 .symbols = NEW_ARRAY(e->plan->arena, LLVMValueRef, algebra->symbols.count)};
    vec_each (symbol, algebra->symbols)
        if (symbol.value && !symbol.table)
            c.symbols[symbol_index] = as_number(&c, invariant(&c, symbol.value));
    emit_go_on_if(e, emit_inequalities(&c, NULL, const_int(int_type(e->plan, 1), true)), failed);
    /* Only now is it certain that the tables are where, and as long as, they seem to be. */
    vec_each (symbol, algebra->symbols)
        if (is_scanned(dependences, symbol.table))
            emit_table_scan(&c, symbol.table, symbol_index, failed);
}
