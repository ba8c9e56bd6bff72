#include "depend/polynomial.h"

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

static Polynomial with_room(Nest *nest, unsigned terms) {
    return (Polynomial){.terms = {NEW_ARRAY(nest->arena, Monomial, terms), 0, terms}};
}

static Polynomial single(Nest *nest, Monomial term) {
    Polynomial result = with_room(nest, 1);
    if (term.coefficient != 0)
        vec_push(nest->arena, &result.terms, term);
    return result;
}

Polynomial poly_constant(Nest *nest, int64_t value) {
    return single(nest, (Monomial){.coefficient = value});
}

Polynomial poly_numbered_symbol(Nest *nest, unsigned number) {
    return single(nest, (Monomial){1, 1, {number}});
}

Polynomial poly_symbol(Nest *nest, Symbol symbol) {
    return poly_numbered_symbol(nest, symbol_number(nest, symbol));
}

Polynomial poly_add(Nest *nest, Polynomial a, Polynomial b) {
    if (a.is_unknown || b.is_unknown)
        return UNKNOWN;
    if (a.terms.count == 0 || b.terms.count == 0)
        return a.terms.count == 0 ? b : a;
    Polynomial sum = with_room(nest, a.terms.count + b.terms.count);
    for (unsigned i = 0, j = 0; i < a.terms.count || j < b.terms.count;) {
        int order = i == a.terms.count   ? 1
                    : j == b.terms.count ? -1
                                         : compare_powers(&a.terms.items[i], &b.terms.items[j]);
        Monomial term = order <= 0 ? a.terms.items[i++] : b.terms.items[j++];
        if (order == 0 && __builtin_add_overflow(term.coefficient, b.terms.items[j++].coefficient,
                                                 &term.coefficient))
            return UNKNOWN;
        if (term.coefficient != 0)
            vec_push(nest->arena, &sum.terms, term);
    }
    return sum.terms.count > MAX_MONOMIALS ? UNKNOWN : sum;
}

static Polynomial product_of(Nest *nest, Monomial a, Monomial b) {
    Monomial product = {.degree = a.degree + b.degree};
    if (product.degree > MAX_DEGREE ||
        __builtin_mul_overflow(a.coefficient, b.coefficient, &product.coefficient))
        return UNKNOWN;
    for (unsigned i = 0, j = 0; i + j < product.degree;) {
        unsigned *next = &product.symbols[i + j];
        bool takes_a = j == b.degree || (i < a.degree && a.symbols[i] <= b.symbols[j]);
        *next = takes_a ? a.symbols[i++] : b.symbols[j++];
    }
    return single(nest, product);
}

Polynomial poly_multiply(Nest *nest, Polynomial a, Polynomial b) {
    Polynomial product = {.is_unknown = a.is_unknown || b.is_unknown};
    vec_each (left, a.terms)
        vec_each (right, b.terms)
            product = poly_add(nest, product, product_of(nest, left, right));
    return product;
}

Polynomial poly_scale(Nest *nest, Polynomial a, int64_t factor) {
    if (a.is_unknown || factor == 0)
        return (Polynomial){.is_unknown = a.is_unknown};
    Polynomial product = with_room(nest, a.terms.count);
    vec_each (term, a.terms) {
        if (__builtin_mul_overflow(term.coefficient, factor, &term.coefficient))
            return UNKNOWN;
        vec_push(nest->arena, &product.terms, term);
    }
    return product;
}

Polynomial poly_offset(Nest *nest, Polynomial a, int64_t constant) {
    return poly_add(nest, a, poly_constant(nest, constant));
}

Polynomial poly_subtract(Nest *nest, Polynomial a, Polynomial b) {
    return poly_add(nest, a, poly_scale(nest, b, -1));
}

bool poly_is_constant(Polynomial a, int64_t *value) {
    if (a.is_unknown || (a.terms.count > 0 && vec_last(a.terms).degree > 0))
        return false;
    *value = a.terms.count > 0 ? a.terms.items[0].coefficient : 0;
    return true;
}

bool poly_equals(Nest *nest, Polynomial a, Polynomial b) {
    int64_t difference;
    return poly_is_constant(poly_subtract(nest, a, b), &difference) && difference == 0;
}

bool poly_has_counter(const Nest *nest, Polynomial a) {
    vec_each (term, a.terms)
        for (unsigned i = 0; i < term.degree; i++)
            if (nest->symbols.items[term.symbols[i]].counted)
                return true;
    return false;
}

bool poly_has_finished_counter(const Nest *nest, Polynomial a, const IrLoop *loop) {
    vec_each (term, a.terms) {
        for (unsigned i = 0; i < term.degree; i++) {
            const IrLoop *counted = nest->symbols.items[term.symbols[i]].counted;
            if (counted && !ir_loop_contains(counted, ir_loop_header(loop)))
                return true;
        }
    }
    return false;
}

bool poly_find_table(const Nest *nest, Polynomial a, const Table **table) {
    vec_each (term, a.terms) {
        for (unsigned i = 0; i < term.degree; i++) {
            const Table *found = nest->symbols.items[term.symbols[i]].table;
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

Polynomial poly_coefficient(Nest *nest, Polynomial a, IrLoop *loop, Polynomial *rest) {
    Monomial counter = {1, 1, {symbol_number(nest, (Symbol){.counted = loop})}};
    Polynomial coefficient = {.is_unknown = a.is_unknown};
    *rest = coefficient;
    vec_each (term, a.terms) {
        if (!divide_powers(&term, &counter))
            *rest = poly_add(nest, *rest, single(nest, term));
        else if (divide_powers(&term, &counter))
            return *rest = UNKNOWN;
        else
            coefficient = poly_add(nest, coefficient, single(nest, term));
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

Polynomial poly_divide(Nest *nest, Polynomial a, Polynomial divisor, Polynomial *rest) {
    if (divisor.is_unknown || divisor.terms.count == 0)
        return *rest = UNKNOWN;
    Monomial leading = vec_last(divisor.terms);
    Polynomial quotient = {.is_unknown = a.is_unknown};
    vec_each_reversed (term, a.terms) {
        if (!divide_powers(&term, &leading))
            continue;
        /* A plain column offset is kept whole, however far along its row it is. */
        bool is_column = leading.degree == 0 && term.degree == 0 && term.coefficient > 0;
        term.coefficient = is_column && leading.coefficient > 0
                               ? (term.coefficient + leading.coefficient / 16) / leading.coefficient
                               : nearest_quotient(term.coefficient, leading.coefficient);
        quotient = poly_add(nest, quotient, single(nest, term));
    }
    *rest = poly_subtract(nest, a, poly_multiply(nest, quotient, divisor));
    return quotient;
}

double poly_typical_value(const Nest *nest, Polynomial a) {
    double sum = 0;
    vec_each (term, a.terms) {
        double product = (double)term.coefficient;
        for (unsigned i = 0; i < term.degree; i++)
            product *= typical_value_of(nest, term.symbols[i]);
        sum += product;
    }
    return sum;
}

void poly_print(const Nest *nest, Polynomial a, Text *out) {
    text_append(out, a.terms.count ? "" : "0");
    vec_each (term, a.terms) {
        text_printf(out, term_index ? " %+lld" : "%lld", (long long)term.coefficient);
        for (unsigned i = 0; i < term.degree; i++) {
            Symbol symbol = nest->symbols.items[term.symbols[i]];
            char *name = symbol.value ? scev_print(symbol.value) : NULL;
            const char *end = symbol.is_greatest ? "greatest " : "least ";
            text_printf(out, " * %s%s", symbol.scanned ? end : "", name ?: "counter");
            free(name);
        }
    }
}
