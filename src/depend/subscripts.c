#include "depend/subscripts.h"

static const Polynomial UNKNOWN = {.is_unknown = true};

typedef struct {
    Nest *nest;
    PolynomialVec *assumed;
    bool is_trip_count;
    unsigned budget;
} Conversion;

static Polynomial convert(Conversion *conversion, Scev *scev);

static Polynomial as_symbol(Nest *nest, Scev *scev) {
    if (!scev_is_available_before(nest->evolution, scev, first_root(nest)))
        return UNKNOWN;
    return poly_symbol(nest, (Symbol){.value = scev});
}

/* The term with a stride in bytes replaced by one in elements, which is assumed to be whole. */
static Polynomial divide_term(Conversion *conversion, Monomial term, int64_t element_bytes) {
    Nest *nest = conversion->nest;
    Polynomial quotient = poly_constant(nest, term.coefficient);
    bool is_divided = false;
    for (unsigned i = 0; i < term.degree; i++) {
        Symbol symbol = nest->symbols.items[term.symbols[i]];
        Polynomial factor = poly_symbol(nest, symbol);
        if (!is_divided && symbol.value && !symbol.table &&
            may_be_byte_stride(scev_value(symbol.value))) {
            Polynomial bytes = factor;
            factor = poly_symbol(
                nest, (Symbol){.value = scev_divide(nest->evolution, symbol.value, element_bytes),
                               .typical = poly_typical_value(nest, bytes) / (double)element_bytes});
            vec_push(nest->arena, conversion->assumed, bytes);
            vec_push(nest->arena, conversion->assumed,
                     poly_subtract(nest, poly_scale(nest, factor, element_bytes), bytes));
            is_divided = true;
        }
        quotient = poly_multiply(nest, quotient, factor);
    }
    return is_divided ? quotient : UNKNOWN;
}

/* Where flang has found an array's columns contiguous, it finds one by (j * stride) >> 3. */
static Polynomial convert_shift(Conversion *conversion, LLVMValueRef shift) {
    enum { MAX_SHIFT = 4 };
    Nest *nest = conversion->nest;
    LLVMValueRef amount = LLVMIsAConstantInt(LLVMGetOperand(shift, 1));
    if (!amount || LLVMConstIntGetZExtValue(amount) > MAX_SHIFT)
        return UNKNOWN;
    Polynomial bytes = convert(conversion, scev_of(nest->evolution, LLVMGetOperand(shift, 0)));
    Polynomial elements = {.is_unknown = bytes.is_unknown};
    vec_each (term, bytes.terms)
        elements =
            poly_add(nest, elements,
                     divide_term(conversion, term, INT64_C(1) << LLVMConstIntGetZExtValue(amount)));
    return elements;
}

/* `i / 3`, where i takes steps of 3. A signed one must leave no remainder, or it would round the
 * other way below zero. */
static Polynomial convert_quotient(Conversion *conversion, Scev *dividend, Scev *divisor,
                                   bool is_signed) {
    enum { MAX_DIVISOR = 1 << 10 };
    Nest *nest = conversion->nest;
    int64_t by = scev_kind(divisor) == SCEV_CONSTANT ? scev_constant(divisor) : 0;
    Polynomial whole = by > 0 && by <= MAX_DIVISOR ? convert(conversion, dividend) : UNKNOWN;
    Polynomial quotient = {.is_unknown = whole.is_unknown};
    vec_each (term, whole.terms) {
        if (term.coefficient % by != 0 && (term.degree > 0 || term.coefficient < 0 || is_signed))
            return UNKNOWN;
        Polynomial part = poly_constant(nest, term.coefficient / by);
        for (unsigned i = 0; i < term.degree; i++)
            part = poly_multiply(nest, part, poly_numbered_symbol(nest, term.symbols[i]));
        quotient = poly_add(nest, quotient, part);
    }
    unsigned bits = bits_of_scev(nest, dividend);
    IrLoop *loop = innermost_counted_loop(nest, whole);
    Polynomial low = poly_extreme(nest, whole, loop, false, conversion->assumed);
    Polynomial high = poly_extreme(nest, whole, loop, true, conversion->assumed);
    int64_t most = (INT64_C(1) << (bits < 48 ? bits - 1 : 47)) - 1;
    vec_push(nest->arena, conversion->assumed, poly_offset(nest, low, is_signed ? most : 0));
    vec_push(nest->arena, conversion->assumed, poly_offset(nest, poly_scale(nest, high, -1), most));
    return low.is_unknown || high.is_unknown ? UNKNOWN : quotient;
}

static bool moves_in_subscript(const Conversion *conversion, Scev *scev) {
    Nest *nest = conversion->nest;
    return !conversion->is_trip_count &&
           !scev_is_available_before(nest->evolution, scev, first_root(nest));
}

static Polynomial convert_other(Conversion *conversion, Scev *scev) {
    Evolution *evolution = conversion->nest->evolution;
    LLVMValueRef inst = LLVMIsAInstruction(scev_value(scev));
    if (scev_is_quotient(scev) && moves_in_subscript(conversion, scev))
        return convert_quotient(conversion, scev_operand(scev, 0), scev_operand(scev, 1), false);
    if (ir_has_opcode(inst, LLVMSDiv) && moves_in_subscript(conversion, scev))
        return convert_quotient(conversion, scev_of(evolution, LLVMGetOperand(inst, 0)),
                                scev_of(evolution, LLVMGetOperand(inst, 1)), true);
    if (inst && LLVMGetInstructionOpcode(inst) == LLVMAShr &&
        root_around(conversion->nest, innermost_around(conversion->nest, inst)))
        return convert_shift(conversion, inst);
    for (unsigned i = 0; i < conversion->nest->tables.count; i++) {
        const Table *table = &conversion->nest->tables.items[i];
        if (table->load == scev_value(scev) && !conversion->is_trip_count)
            return poly_symbol(conversion->nest, (Symbol){.value = scev, .table = table});
    }
    return as_symbol(conversion->nest, scev);
}

static Polynomial convert_recurrence(Conversion *conversion, Scev *scev) {
    Nest *nest = conversion->nest;
    IrLoop *loop = scev_loop(scev);
    Symbol counter = {.counted = loop};
    if (!root_around(nest, loop)) {
        if (!ir_loop_contains(loop, ir_loop_header(first_root(nest))))
            return as_symbol(nest, scev);
        counter =
            (Symbol){.value = scev_iteration(nest->evolution, loop), .is_outer_counter = true};
    }
    Polynomial step = convert(conversion, scev_operand(scev, 1));
    return poly_add(nest, convert(conversion, scev_operand(scev, 0)),
                    poly_multiply(nest, step, poly_symbol(nest, counter)));
}

IrLoop *innermost_counted_loop(const Nest *nest, Polynomial a) {
    IrLoop *innermost = NULL;
    vec_each (term, a.terms) {
        for (unsigned i = 0; i < term.degree; i++) {
            IrLoop *loop = nest->symbols.items[term.symbols[i]].counted;
            if (loop && (!innermost || ir_loop_contains(innermost, ir_loop_header(loop))))
                innermost = loop;
        }
    }
    return innermost ?: first_root(nest);
}

/* Narrow arithmetic is read as exact, which it is if the result stays in the type's range. It may
 * fall short of that by `slack`. */
static Polynomial convert_extension(Conversion *conversion, Scev *narrow, bool is_signed,
                                    int64_t slack) {
    Nest *nest = conversion->nest;
    unsigned bits = bits_of_scev(nest, narrow);
    Polynomial exact = convert(conversion, narrow);
    if (bits > 32 || exact.is_unknown)
        return UNKNOWN;
    bool is_bare_symbol = scev_kind(narrow) == SCEV_OTHER; /* or a quotient, of a signed range */
    if (is_signed && is_bare_symbol)
        return exact;

    int64_t range = INT64_C(1) << bits, least = is_signed ? -range / 2 : 0;
    IrLoop *loop = innermost_counted_loop(nest, exact);
    Polynomial low = poly_extreme(nest, exact, loop, false, conversion->assumed);
    Polynomial high = poly_extreme(nest, exact, loop, true, conversion->assumed);
    Arena *arena = nest->arena;
    vec_push(arena, conversion->assumed, poly_offset(nest, low, slack - least));
    if (!is_bare_symbol)
        vec_push(arena, conversion->assumed,
                 poly_offset(nest, poly_scale(nest, high, -1), least + range - 1));
    return low.is_unknown || high.is_unknown ? UNKNOWN : exact;
}

static Polynomial convert(Conversion *conversion, Scev *scev) {
    Nest *nest = conversion->nest;
    if (!scev || !spend(&conversion->budget) || bits_of_scev(nest, scev) > 64)
        return UNKNOWN;

    ScevKind kind = scev_kind(scev);
    switch (kind) {
    case SCEV_CONSTANT:
        return poly_constant(nest, scev_constant(scev));
    case SCEV_ADD:
    case SCEV_MUL: {
        Polynomial result = convert(conversion, scev_operand(scev, 0));
        for (unsigned i = 1; i < scev_operand_count(scev); i++)
            result = (kind == SCEV_ADD ? poly_add : poly_multiply)(
                nest, result, convert(conversion, scev_operand(scev, i)));
        return result;
    }
    case SCEV_RECURRENCE:
        return convert_recurrence(conversion, scev);
    case SCEV_SIGN_EXTEND:
    case SCEV_ZERO_EXTEND:
        if (bits_of_scev(nest, scev_operand(scev, 0)) < 8)
            return as_symbol(nest, scev);
        return convert_extension(conversion, scev_operand(scev, 0), kind == SCEV_SIGN_EXTEND, 0);
    case SCEV_POINTER_TO_INT:
        return convert(conversion, scev_operand(scev, 0));
    case SCEV_OTHER:
        break;
    }
    return convert_other(conversion, scev);
}

Polynomial poly_from_scev(Nest *nest, Scev *scev, PolynomialVec *assumed) {
    return convert(&(Conversion){nest, assumed, false, EXPRESSION_BUDGET}, scev);
}

Scev *scev_from_poly(Nest *nest, Polynomial a) {
    Evolution *evolution = nest->evolution;
    LLVMTypeRef type = LLVMInt64TypeInContext(ir_context(nest->function));
    Scev *sum = scev_int(evolution, type, 0);
    vec_each (term, a.terms) {
        Scev *product = scev_int(evolution, type, term.coefficient);
        for (unsigned i = 0; i < term.degree; i++)
            product = scev_multiply(
                evolution, scev_as_integer(evolution, nest->symbols.items[term.symbols[i]].value),
                product);
        sum = scev_add(evolution, sum, product);
    }
    return sum;
}

/* A count of back edges is unsigned, but is read as signed here. So -1 may stand for no trips only
 * where the loop's guard rules out that it stands for the most. */
static Polynomial find_last_iteration(Nest *nest, IrLoop *loop, PolynomialVec *assumed) {
    BackEdges known = nest->ends_at_latches && !ends_only_at_latch(loop)
                          ? back_edges_at_latch(nest->evolution, loop)
                          : back_edges_of_loop(nest->evolution, loop);
    Scev *count = loop == first_root(nest) ? nest->back_edges ?: known.bound : known.bound;
    if (!count)
        return UNKNOWN;
    count = scev_extend(nest->evolution, count, LLVMInt64TypeInContext(ir_context(nest->function)),
                        false);
    Conversion conversion = {nest, assumed, true, EXPRESSION_BUDGET};
    if (scev_kind(count) == SCEV_ZERO_EXTEND && bits_of_scev(nest, scev_operand(count, 0)) == 32)
        return convert_extension(&conversion, scev_operand(count, 0), false,
                                 known.limit < UINT32_MAX);

    Polynomial last = convert(&conversion, count);
    if (known.limit < INT64_MAX / 2 || known.exact)
        return last;
    Polynomial least = poly_extreme(nest, last, innermost_counted_loop(nest, last), false, assumed);
    vec_push(nest->arena, assumed, poly_offset(nest, least, known.limit < UINT64_MAX));
    return last;
}

Polynomial last_iteration(Nest *nest, IrLoop *loop, PolynomialVec *assumed) {
    typedef struct {
        Polynomial last;
        PolynomialVec assumed;
    } Answer;
    Answer *known = map_get(&nest->last_iterations, loop);
    if (!known) {
        known = NEW(nest->arena, Answer);
        known->last = find_last_iteration(nest, loop, &known->assumed);
        map_put(nest->arena, &nest->last_iterations, loop, known);
    }
    vec_each (assumption, known->assumed)
        vec_push(nest->arena, assumed, assumption);
    return known->last;
}

static Polynomial extreme_below(Nest *nest, Polynomial a, IrLoop *loop, const IrLoop *outside,
                                bool greatest, PolynomialVec *assumed) {
    for (; loop != outside && poly_has_counter(nest, a); loop = ir_loop_parent(loop)) {
        Polynomial slope = poly_coefficient(nest, a, loop, &a);
        if (slope.is_unknown || poly_has_counter(nest, slope))
            return UNKNOWN;
        if (slope.terms.count == 0)
            continue;
        bool rises = poly_typical_value(nest, slope) >= 0;
        vec_push(nest->arena, assumed, poly_scale(nest, slope, rises ? 1 : -1));
        if (rises == greatest)
            a = poly_add(nest, a, poly_multiply(nest, slope, last_iteration(nest, loop, assumed)));
    }
    return a;
}

Polynomial poly_extreme(Nest *nest, Polynomial a, IrLoop *loop, bool greatest,
                        PolynomialVec *assumed) {
    a = extreme_below(nest, a, loop, ir_loop_parent(first_root(nest)), greatest, assumed);
    return poly_has_counter(nest, a) ? UNKNOWN : a;
}

Polynomial poly_extreme_in_iteration(Nest *nest, Polynomial a, IrLoop *loop, bool greatest,
                                     PolynomialVec *assumed) {
    return extreme_below(nest, a, loop, root_around(nest, loop), greatest, assumed);
}
