#include "nest/model/symbols.h"

static const Polynomial UNKNOWN = {.is_unknown = true};

Polynomial polynomial_of_term(Model *model, Monomial term) {
    Polynomial result = {0};
    if (term.coefficient != 0)
        vec_push(model->arena, &result.terms, term);
    return result;
}

Polynomial add_symbol(Model *model, Meaning meaning, double typical) {
    Symbol symbol = {.typical = typical ?: 1};
    vec_push(model->arena, &model->meanings, meaning);
    if (meaning.kind == SYMBOL_COUNTER) {
        symbol.counted = meaning.loop->ir;
        return poly_symbol(model->nest, symbol);
    }
    vec_push(model->arena, &model->nest->symbols, symbol);
    return poly_numbered_symbol(model->nest, model->meanings.count - 1);
}

Polynomial quotient_symbol(Model *model, Polynomial dividend, int64_t divisor) {
    if (dividend.is_unknown || has_counter(model, dividend) || has_rows(model, dividend))
        return UNKNOWN;
    int64_t constant;
    if (poly_is_constant(dividend, &constant))
        return number(model, constant / divisor - (constant % divisor < 0));
    vec_each (known, model->meanings)
        if (known.kind == SYMBOL_QUOTIENT && known.divisor == divisor &&
            are_equal(model, known.dividend, dividend))
            return poly_numbered_symbol(model->nest, known_index);
    Meaning meaning = {SYMBOL_QUOTIENT, .dividend = dividend, .divisor = divisor};
    return add_symbol(model, meaning, poly_typical_value(model->nest, dividend) / (double)divisor);
}

bool mentions(Polynomial a, unsigned symbol) {
    vec_each (term, a.terms)
        for (unsigned i = 0; i < term.degree; i++)
            if (term.symbols[i] == symbol)
                return true;
    return false;
}

bool has_counter(const Model *model, Polynomial a) {
    return poly_has_counter(model->nest, a);
}

bool is_pointer_symbol(const Model *model, unsigned symbol) {
    const Meaning *meaning = meaning_of(model, symbol);
    return meaning->value && type_is_pointer(LLVMTypeOf(meaning->value));
}

bool has_rows(const Model *model, Polynomial a) {
    vec_each (term, a.terms) {
        for (unsigned i = 0; i < term.degree; i++) {
            SymbolKind kind = meaning_of(model, term.symbols[i])->kind;
            if (kind == SYMBOL_ROWS || kind == SYMBOL_PITCH)
                return true;
        }
    }
    return false;
}

unsigned loads_needed_for(const Model *model, Polynomial a) {
    unsigned needed = 0;
    vec_each (term, a.terms)
        for (unsigned i = 0; i < term.degree; i++)
            if (meaning_of(model, term.symbols[i])->loads_needed > needed)
                needed = meaning_of(model, term.symbols[i])->loads_needed;
    return needed;
}

Polynomial slope_in(Model *model, Polynomial a, unsigned symbol, Polynomial *rest) {
    Polynomial slope = {.is_unknown = a.is_unknown};
    *rest = slope;
    vec_each (term, a.terms) {
        Monomial others = {.coefficient = term.coefficient};
        for (unsigned i = 0; i < term.degree; i++)
            if (term.symbols[i] != symbol)
                others.symbols[others.degree++] = term.symbols[i];
        if (others.degree + 1 < term.degree)
            return *rest = UNKNOWN;
        Polynomial *sum = others.degree < term.degree ? &slope : rest;
        *sum = plus(model, *sum, polynomial_of_term(model, others));
    }
    return slope;
}

Polynomial substitute(Model *model, Polynomial a, unsigned symbol, Polynomial value) {
    if (!mentions(a, symbol))
        return a;
    Polynomial rest, slope = slope_in(model, a, symbol, &rest);
    return plus(model, rest, times(model, slope, value));
}

Polynomial stride_in(Model *model, Polynomial a, const SourceLoop *loop) {
    Polynomial rest;
    return slope_in(model, a, loop->symbol, &rest);
}

bool divide_exactly(Model *model, Polynomial a, int64_t divisor, Polynomial *quotient) {
    Polynomial result = {0};
    vec_each (term, a.terms) {
        if (term.coefficient % divisor != 0)
            return false;
        term.coefficient /= divisor;
        vec_push(model->arena, &result.terms, term);
    }
    *quotient = result;
    return !a.is_unknown;
}

Polynomial as_affine(Model *model, Polynomial a) {
    enum { MAX_COEFFICIENT = 256 };
    Polynomial affine = {.is_unknown = a.is_unknown || has_rows(model, a)};
    vec_each (term, a.terms) {
        int64_t factor = term.coefficient, limit = term.degree ? MAX_COEFFICIENT : INT32_MAX;
        if (factor < -limit || factor > limit)
            return UNKNOWN;
        term.coefficient = 1;
        Polynomial product = polynomial_of_term(model, term);
        if (term.degree > 1 || (term.degree == 1 && is_pointer_symbol(model, term.symbols[0])))
            product = term.degree > 1 ? quotient_symbol(model, product, 1) : UNKNOWN;
        affine = plus(model, affine, scaled(model, product, factor));
    }
    return affine;
}

static void print_symbol(const Model *model, unsigned symbol, Text *out) {
    const Meaning *meaning = meaning_of(model, symbol);
    if (meaning->kind == SYMBOL_COUNTER)
        text_printf(out, "i%u", meaning->loop->depth + 1);
    else if (meaning->kind == SYMBOL_VALUE && *ir_name(meaning->value))
        text_printf(out, "%%%s", ir_name(meaning->value));
    else
        text_printf(out, "p%u", symbol);
}

void print_polynomial(const Model *model, Polynomial a, Text *out) {
    text_append(out, a.is_unknown ? "?" : a.terms.count == 0 ? "0" : "");
    vec_each_reversed (term, a.terms) {
        bool is_first = term_index + 1 == a.terms.count, is_negative = term.coefficient < 0;
        uint64_t size = is_negative ? -(uint64_t)term.coefficient : (uint64_t)term.coefficient;
        text_append(out, is_first ? (is_negative ? "-" : "") : is_negative ? " - " : " + ");
        if (size != 1 || term.degree == 0)
            text_printf(out, "%llu%s", (unsigned long long)size, term.degree ? " * " : "");
        for (unsigned i = 0; i < term.degree; i++) {
            text_append(out, i > 0 ? " * " : "");
            print_symbol(model, term.symbols[i], out);
        }
    }
}
