/* From LLVM's scalar evolution to polynomials, and their extremes over a nest. */
#include "vectorize/analysis/trips.h"
#include "vectorize/depend/polynomial.h"

static const Polynomial UNKNOWN = {.is_unknown = true};

typedef struct {
    Algebra *algebra;
    PolynomialVec *assumed;
    bool is_trip_count;
    unsigned budget; /* expressions share parts, so walking one as a tree must be bounded */
} Conversion;

static Polynomial convert(Conversion *conversion, Scev *scev);

static bool is_in_nest(const Plan *plan, const IrLoop *loop) {
    return ir_loop_contains(plan->loop, ir_loop_header(loop));
}

static Polynomial as_symbol(Algebra *algebra, Scev *scev) {
    Plan *plan = algebra->plan;
    if (!scev_is_available_before(plan->evolution, scev, plan->loop))
        return UNKNOWN;
    return poly_symbol(algebra, (Symbol){.value = scev});
}

/* The term with a stride in bytes replaced by one in elements, which is assumed to be whole. */
static Polynomial divide_term(Conversion *conversion, Monomial term, int64_t element_bytes) {
    Algebra *algebra = conversion->algebra;
    Polynomial quotient = poly_constant(algebra, term.coefficient);
    bool is_divided = false;
    for (unsigned i = 0; i < term.degree; i++) {
        Symbol symbol = algebra->symbols.items[term.symbols[i]];
        Polynomial factor = poly_symbol(algebra, symbol);
        if (!is_divided && symbol.value && !symbol.table &&
            may_be_byte_stride(scev_value(symbol.value))) {
            Polynomial bytes = factor;
            factor = poly_symbol(
                algebra,
                (Symbol){.value =
                             scev_divide(algebra->plan->evolution, symbol.value, element_bytes),
                         .typical = poly_typical_value(algebra, bytes) / (double)element_bytes});
            vec_push(algebra->plan->arena, conversion->assumed, bytes);
            vec_push(algebra->plan->arena, conversion->assumed,
                     poly_subtract(algebra, poly_scale(algebra, factor, element_bytes), bytes));
            is_divided = true;
        }
        quotient = poly_multiply(algebra, quotient, factor);
    }
    return is_divided ? quotient : UNKNOWN;
}

/* Where flang has found an array's columns contiguous, it finds one by (j * stride) >> 3. */
static Polynomial convert_shift(Conversion *conversion, LLVMValueRef shift) {
    enum { MAX_SHIFT = 4 };
    Algebra *algebra = conversion->algebra;
    LLVMValueRef amount = LLVMIsAConstantInt(LLVMGetOperand(shift, 1));
    if (!amount || LLVMConstIntGetZExtValue(amount) > MAX_SHIFT)
        return UNKNOWN;
    Polynomial bytes =
        convert(conversion, scev_of(algebra->plan->evolution, LLVMGetOperand(shift, 0)));
    Polynomial elements = {.is_unknown = bytes.is_unknown};
    vec_each (term, bytes.terms)
        elements =
            poly_add(algebra, elements,
                     divide_term(conversion, term, INT64_C(1) << LLVMConstIntGetZExtValue(amount)));
    return elements;
}

static Polynomial convert_other(Conversion *conversion, Scev *scev) {
    LLVMValueRef inst = LLVMIsAInstruction(scev_value(scev));
    if (inst && LLVMGetInstructionOpcode(inst) == LLVMAShr &&
        is_in_loop(conversion->algebra->plan, inst))
        return convert_shift(conversion, inst);
    const Speculation *speculation = conversion->algebra->speculation;
    for (unsigned i = 0; speculation && i < speculation->tables.count; i++) {
        const Table *table = &speculation->tables.items[i];
        if (table->load == scev_value(scev) && !conversion->is_trip_count)
            return poly_symbol(conversion->algebra, (Symbol){.value = scev, .table = table});
    }
    return as_symbol(conversion->algebra, scev);
}

static Polynomial convert_recurrence(Conversion *conversion, Scev *scev) {
    Algebra *algebra = conversion->algebra;
    Plan *plan = algebra->plan;
    IrLoop *loop = scev_loop(scev);
    Symbol counter = {.counted = loop};
    if (!is_in_nest(plan, loop)) {
        if (!ir_loop_contains(loop, ir_loop_header(plan->loop)))
            return as_symbol(algebra, scev);
        counter =
            (Symbol){.value = scev_iteration(plan->evolution, loop), .is_outer_counter = true};
    }
    Polynomial step = convert(conversion, scev_operand(scev, 1));
    return poly_add(algebra, convert(conversion, scev_operand(scev, 0)),
                    poly_multiply(algebra, step, poly_symbol(algebra, counter)));
}

static IrLoop *innermost_counted_loop(const Algebra *algebra, Polynomial a) {
    IrLoop *innermost = algebra->plan->loop;
    vec_each (term, a.terms) {
        for (unsigned i = 0; i < term.degree; i++) {
            IrLoop *loop = algebra->symbols.items[term.symbols[i]].counted;
            if (loop && ir_loop_contains(innermost, ir_loop_header(loop)))
                innermost = loop;
        }
    }
    return innermost;
}

/* Narrow arithmetic is read as exact, which it is if the result stays in the type's range. It may
 * fall short of that by `slack`. */
static Polynomial convert_extension(Conversion *conversion, Scev *narrow, bool is_signed,
                                    int64_t slack) {
    Algebra *algebra = conversion->algebra;
    unsigned bits = type_bits(algebra->plan, scev_type(narrow));
    Polynomial exact = convert(conversion, narrow);
    if (bits > 32 || exact.is_unknown)
        return UNKNOWN;
    bool is_bare_symbol = scev_kind(narrow) == SCEV_OTHER;
    if (is_signed && is_bare_symbol)
        return exact;

    int64_t range = INT64_C(1) << bits, least = is_signed ? -range / 2 : 0;
    IrLoop *loop = innermost_counted_loop(algebra, exact);
    Polynomial low = poly_extreme(algebra, exact, loop, false, conversion->assumed);
    Polynomial high = poly_extreme(algebra, exact, loop, true, conversion->assumed);
    Arena *arena = algebra->plan->arena;
    vec_push(arena, conversion->assumed, poly_offset(algebra, low, slack - least));
    if (!is_bare_symbol)
        vec_push(arena, conversion->assumed,
                 poly_offset(algebra, poly_scale(algebra, high, -1), least + range - 1));
    return low.is_unknown || high.is_unknown ? UNKNOWN : exact;
}

static Polynomial convert(Conversion *conversion, Scev *scev) {
    Algebra *algebra = conversion->algebra;
    if (!scev || conversion->budget == 0 || type_bits(algebra->plan, scev_type(scev)) > 64)
        return UNKNOWN;
    conversion->budget--;

    ScevKind kind = scev_kind(scev);
    switch (kind) {
    case SCEV_CONSTANT:
        return poly_constant(algebra, scev_constant(scev));
    case SCEV_ADD:
    case SCEV_MUL: {
        Polynomial result = convert(conversion, scev_operand(scev, 0));
        for (unsigned i = 1; i < scev_operand_count(scev); i++)
            result = (kind == SCEV_ADD ? poly_add : poly_multiply)(
                algebra, result, convert(conversion, scev_operand(scev, i)));
        return result;
    }
    case SCEV_RECURRENCE:
        return convert_recurrence(conversion, scev);
    case SCEV_SIGN_EXTEND:
    case SCEV_ZERO_EXTEND:
        if (type_bits(algebra->plan, scev_type(scev_operand(scev, 0))) < 8)
            return as_symbol(algebra, scev);
        return convert_extension(conversion, scev_operand(scev, 0), kind == SCEV_SIGN_EXTEND, 0);
    case SCEV_POINTER_TO_INT:
        return convert(conversion, scev_operand(scev, 0));
    case SCEV_OTHER:
        break;
    }
    return convert_other(conversion, scev);
}

enum { CONVERSION_BUDGET = 256 };

Polynomial poly_from_scev(Algebra *algebra, Scev *scev, PolynomialVec *assumed) {
    return convert(&(Conversion){algebra, assumed, false, CONVERSION_BUDGET}, scev);
}

/* A count of back edges is unsigned, but is read as signed here. So -1 may stand for no trips only
 * where the loop's guard rules out that it stands for the most. */
static Polynomial last_iteration(Algebra *algebra, IrLoop *loop, PolynomialVec *assumed) {
    Plan *plan = algebra->plan;
    Scev *count =
        loop == plan->loop ? plan->back_edges : scev_back_edge_bound(plan->evolution, loop);
    if (!count || type_bits(plan, scev_type(count)) > 64)
        return UNKNOWN;
    count = scev_extend(plan->evolution, count, int_type(plan, 64), false);
    Conversion conversion = {algebra, assumed, true, CONVERSION_BUDGET};
    uint64_t most = most_back_edges(plan, loop);
    if (scev_kind(count) == SCEV_ZERO_EXTEND &&
        scev_type(scev_operand(count, 0)) == int_type(plan, 32))
        return convert_extension(&conversion, scev_operand(count, 0), false, most < UINT32_MAX);

    Polynomial last = convert(&conversion, count);
    if (most < INT64_MAX / 2 || scev_back_edge_count(plan->evolution, loop))
        return last;
    Polynomial least =
        poly_extreme(algebra, last, innermost_counted_loop(algebra, last), false, assumed);
    vec_push(plan->arena, assumed, poly_offset(algebra, least, most < UINT64_MAX));
    return last;
}

static Polynomial extreme_below(Algebra *algebra, Polynomial a, IrLoop *loop, const IrLoop *outside,
                                bool greatest, PolynomialVec *assumed) {
    for (; loop != outside && poly_has_counter(algebra, a); loop = ir_loop_parent(loop)) {
        Polynomial slope = poly_coefficient(algebra, a, loop, &a);
        if (slope.is_unknown || poly_has_counter(algebra, slope))
            return UNKNOWN;
        if (slope.terms.count == 0)
            continue;
        bool rises = poly_typical_value(algebra, slope) >= 0;
        vec_push(algebra->plan->arena, assumed, poly_scale(algebra, slope, rises ? 1 : -1));
        if (rises == greatest)
            a = poly_add(algebra, a,
                         poly_multiply(algebra, slope, last_iteration(algebra, loop, assumed)));
    }
    return a;
}

Polynomial poly_extreme(Algebra *algebra, Polynomial a, IrLoop *loop, bool greatest,
                        PolynomialVec *assumed) {
    a = extreme_below(algebra, a, loop, ir_loop_parent(algebra->plan->loop), greatest, assumed);
    return poly_has_counter(algebra, a) ? UNKNOWN : a;
}

Polynomial poly_extreme_in_iteration(Algebra *algebra, Polynomial a, IrLoop *loop, bool greatest,
                                     PolynomialVec *assumed) {
    return extreme_below(algebra, a, loop, algebra->plan->loop, greatest, assumed);
}
