#include "vectorize/depend/polynomial.h"

#include <stdlib.h>

static const Polynomial UNKNOWN = {.is_unknown = true};

static int compare_powers(const Monomial *a, const Monomial *b) {
    if (a->degree != b->degree)
        return a->degree < b->degree ? -1 : 1;
    for (unsigned i = 0; i < a->degree; i++)
        if (a->symbols[i] != b->symbols[i])
            return a->symbols[i] < b->symbols[i] ? -1 : 1;
    return 0;
}

static Polynomial single(Algebra *algebra, Monomial term) {
    Polynomial result = {0};
    if (term.coefficient != 0)
        vec_push(algebra->plan->arena, &result.terms, term);
    return result;
}

Polynomial poly_constant(Algebra *algebra, int64_t value) {
    return single(algebra, (Monomial){.coefficient = value});
}

static unsigned number_of(Algebra *algebra, Symbol symbol) {
    Arena *arena = algebra->plan->arena;
    const void *key = symbol.counted ? (const void *)symbol.counted : symbol.value;
    unsigned *number = map_get(&algebra->symbol_numbers, key);
    if (!number) {
        number = NEW(arena, unsigned);
        *number = algebra->symbols.count;
        vec_push(arena, &algebra->symbols, symbol);
        map_put(arena, &algebra->symbol_numbers, key, number);
    }
    return *number;
}

Polynomial poly_symbol(Algebra *algebra, Symbol symbol) {
    return single(algebra, (Monomial){1, 1, {number_of(algebra, symbol)}});
}

Polynomial poly_add(Algebra *algebra, Polynomial a, Polynomial b) {
    if (a.is_unknown || b.is_unknown)
        return UNKNOWN;
    Polynomial sum = {0};
    for (unsigned i = 0, j = 0; i < a.terms.count || j < b.terms.count;) {
        int order = i == a.terms.count   ? 1
                    : j == b.terms.count ? -1
                                         : compare_powers(&a.terms.items[i], &b.terms.items[j]);
        Monomial term = order <= 0 ? a.terms.items[i++] : b.terms.items[j++];
        if (order == 0 && __builtin_add_overflow(term.coefficient, b.terms.items[j++].coefficient,
                                                 &term.coefficient))
            return UNKNOWN;
        if (term.coefficient != 0)
            vec_push(algebra->plan->arena, &sum.terms, term);
    }
    return sum.terms.count > MAX_MONOMIALS ? UNKNOWN : sum;
}

static Polynomial product_of(Algebra *algebra, Monomial a, Monomial b) {
    Monomial product = {.degree = a.degree + b.degree};
    if (product.degree > MAX_DEGREE ||
        __builtin_mul_overflow(a.coefficient, b.coefficient, &product.coefficient))
        return UNKNOWN;
    for (unsigned i = 0, j = 0; i + j < product.degree;) {
        unsigned *next = &product.symbols[i + j];
        bool takes_a = j == b.degree || (i < a.degree && a.symbols[i] <= b.symbols[j]);
        *next = takes_a ? a.symbols[i++] : b.symbols[j++];
    }
    return single(algebra, product);
}

Polynomial poly_multiply(Algebra *algebra, Polynomial a, Polynomial b) {
    Polynomial product = {.is_unknown = a.is_unknown || b.is_unknown};
    vec_each (left, a.terms)
        vec_each (right, b.terms)
            product = poly_add(algebra, product, product_of(algebra, left, right));
    return product;
}

Polynomial poly_scale(Algebra *algebra, Polynomial a, int64_t factor) {
    return poly_multiply(algebra, a, poly_constant(algebra, factor));
}

Polynomial poly_offset(Algebra *algebra, Polynomial a, int64_t constant) {
    return poly_add(algebra, a, poly_constant(algebra, constant));
}

Polynomial poly_subtract(Algebra *algebra, Polynomial a, Polynomial b) {
    return poly_add(algebra, a, poly_scale(algebra, b, -1));
}

bool poly_is_constant(Polynomial a, int64_t *value) {
    if (a.is_unknown || (a.terms.count > 0 && vec_last(a.terms).degree > 0))
        return false;
    *value = a.terms.count > 0 ? a.terms.items[0].coefficient : 0;
    return true;
}

bool poly_equals(Algebra *algebra, Polynomial a, Polynomial b) {
    int64_t difference;
    return poly_is_constant(poly_subtract(algebra, a, b), &difference) && difference == 0;
}

bool poly_has_counter(const Algebra *algebra, Polynomial a) {
    vec_each (term, a.terms)
        for (unsigned i = 0; i < term.degree; i++)
            if (algebra->symbols.items[term.symbols[i]].counted)
                return true;
    return false;
}

bool poly_has_finished_counter(const Algebra *algebra, Polynomial a, const IrLoop *loop) {
    vec_each (term, a.terms) {
        for (unsigned i = 0; i < term.degree; i++) {
            const IrLoop *counted = algebra->symbols.items[term.symbols[i]].counted;
            if (counted && !ir_loop_contains(counted, ir_loop_header(loop)))
                return true;
        }
    }
    return false;
}

bool poly_find_table(const Algebra *algebra, Polynomial a, const Table **table) {
    vec_each (term, a.terms) {
        for (unsigned i = 0; i < term.degree; i++) {
            const Table *found = algebra->symbols.items[term.symbols[i]].table;
            if (found && *table && found != *table)
                return false;
            *table = found ?: *table;
        }
    }
    return true;
}

/* Takes the symbols of `divisor` out of `term`, if it has them all. */
static bool divide_powers(Monomial *term, const Monomial *divisor) {
    Monomial quotient = {.coefficient = term->coefficient};
    unsigned matched = 0;
    for (unsigned i = 0; i < term->degree; i++) {
        if (matched < divisor->degree && term->symbols[i] == divisor->symbols[matched])
            matched++;
        else
            quotient.symbols[quotient.degree++] = term->symbols[i];
    }
    if (matched == divisor->degree)
        *term = quotient;
    return matched == divisor->degree;
}

Polynomial poly_coefficient(Algebra *algebra, Polynomial a, IrLoop *loop, Polynomial *rest) {
    Monomial counter = {1, 1, {number_of(algebra, (Symbol){.counted = loop})}};
    Polynomial coefficient = {.is_unknown = a.is_unknown};
    *rest = coefficient;
    vec_each (term, a.terms) {
        if (!divide_powers(&term, &counter))
            *rest = poly_add(algebra, *rest, single(algebra, term));
        else if (divide_powers(&term, &counter))
            return *rest = UNKNOWN;
        else
            coefficient = poly_add(algebra, coefficient, single(algebra, term));
    }
    return coefficient;
}

static int64_t nearest_quotient(int64_t dividend, int64_t divisor) {
    if (divisor == -1 || divisor == INT64_MIN || dividend == INT64_MIN)
        return 0;
    int64_t quotient = dividend / divisor, remainder = dividend % divisor;
    int64_t size = divisor < 0 ? -divisor : divisor;
    if (remainder > size / 2 || -remainder > size / 2)
        quotient += (remainder < 0) == (divisor < 0) ? 1 : -1;
    return quotient;
}

Polynomial poly_reduce(Algebra *algebra, Polynomial a, Polynomial modulus) {
    if (modulus.is_unknown || modulus.terms.count == 0)
        return UNKNOWN;
    Monomial leading = vec_last(modulus.terms);
    Polynomial original = a;
    vec_each_reversed (term, original.terms) {
        if (!divide_powers(&term, &leading))
            continue;
        /* A plain column offset is kept whole, however far along its row it is. */
        bool is_column = leading.degree == 0 && term.degree == 0 && term.coefficient > 0;
        term.coefficient = is_column && leading.coefficient > 0
                               ? (term.coefficient + leading.coefficient / 16) / leading.coefficient
                               : nearest_quotient(term.coefficient, leading.coefficient);
        a = poly_subtract(algebra, a, poly_multiply(algebra, single(algebra, term), modulus));
    }
    return a;
}

/* LLVM finds no recurrence for the counter of a loop with several back edges. */
static bool is_header_phi(const Plan *plan, LLVMValueRef value) {
    LLVMBasicBlockRef block =
        value && LLVMIsAPHINode(value) ? LLVMGetInstructionParent(value) : NULL;
    IrLoop *loop = block ? ir_loop_of_block(plan->analyses, block) : NULL;
    return loop && ir_loop_header(loop) == block;
}

static double typical_value_of(const Algebra *algebra, unsigned number) {
    enum { POSITION = 3, SIZE = 1000, ROW_BYTES = 16 * SIZE };
    Symbol symbol = algebra->symbols.items[number];
    if (symbol.counted || symbol.is_outer_counter)
        return POSITION;
    if (symbol.typical != 0)
        return symbol.typical;
    if (may_be_byte_stride(scev_value(symbol.value)))
        return ROW_BYTES;
    if (type_is_pointer(scev_type(symbol.value)))
        return 1e15 * (number + 1);
    if (is_header_phi(algebra->plan, scev_value(symbol.value)))
        return POSITION;
    int64_t least, greatest;
    bool is_small = scev_signed_range(algebra->plan->evolution, symbol.value, &least, &greatest) &&
                    greatest < SIZE;
    return is_small ? (double)greatest : SIZE;
}

double poly_typical_value(const Algebra *algebra, Polynomial a) {
    double sum = 0;
    vec_each (term, a.terms) {
        double product = (double)term.coefficient;
        for (unsigned i = 0; i < term.degree; i++)
            product *= typical_value_of(algebra, term.symbols[i]);
        sum += product;
    }
    return sum;
}

void poly_print(const Algebra *algebra, Polynomial a, Text *out) {
    text_append(out, a.terms.count ? "" : "0");
    vec_each (term, a.terms) {
        text_printf(out, term_index ? " %+lld" : "%lld", (long long)term.coefficient);
        for (unsigned i = 0; i < term.degree; i++) {
            Symbol symbol = algebra->symbols.items[term.symbols[i]];
            char *name = symbol.value ? scev_print(symbol.value) : NULL;
            text_printf(out, " * %s", name ?: "counter");
            free(name);
        }
    }
}
