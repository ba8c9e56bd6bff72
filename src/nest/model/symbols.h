/* The model's symbols, and the arithmetic on them that src/depend lacks. */
#pragma once

#include "nest/model/model.h"

static inline Polynomial number(Model *model, int64_t value) {
    return poly_constant(model->nest, value);
}

static inline Polynomial plus(Model *model, Polynomial a, Polynomial b) {
    return poly_add(model->nest, a, b);
}

static inline Polynomial minus(Model *model, Polynomial a, Polynomial b) {
    return poly_subtract(model->nest, a, b);
}

static inline Polynomial times(Model *model, Polynomial a, Polynomial b) {
    return poly_multiply(model->nest, a, b);
}

static inline Polynomial scaled(Model *model, Polynomial a, int64_t factor) {
    return poly_scale(model->nest, a, factor);
}

static inline Polynomial shifted(Model *model, Polynomial a, int64_t constant) {
    return poly_offset(model->nest, a, constant);
}

static inline bool are_equal(Model *model, Polynomial a, Polynomial b) {
    return poly_equals(model->nest, a, b);
}

static inline bool is_number(Polynomial a, int64_t wanted) {
    int64_t value;
    return poly_is_constant(a, &value) && value == wanted;
}

static inline const Meaning *meaning_of(const Model *model, unsigned symbol) {
    return &model->meanings.items[symbol];
}

/* `typical` is for heuristics alone. */
Polynomial add_symbol(Model *model, Meaning meaning, double typical);
Polynomial polynomial_of_term(Model *model, Monomial term);
Polynomial quotient_symbol(Model *model, Polynomial dividend, int64_t divisor);

bool mentions(Polynomial a, unsigned symbol);
bool has_counter(const Model *model, Polynomial a);
bool is_pointer_symbol(const Model *model, unsigned symbol);
bool has_rows(const Model *model, Polynomial a); /* a symbol for row pointers, or for their pitch */
unsigned loads_needed_for(const Model *model, Polynomial a);

/* Writes `a` as slope * symbol + rest. Unknown if it has the symbol's square. */
Polynomial slope_in(Model *model, Polynomial a, unsigned symbol, Polynomial *rest);
Polynomial substitute(Model *model, Polynomial a, unsigned symbol, Polynomial value);

/* What `a` gains with each iteration of a loop. */
Polynomial stride_in(Model *model, Polynomial a, const SourceLoop *loop);

/* False unless every coefficient is a multiple. */
bool divide_exactly(Model *model, Polynomial a, int64_t divisor, Polynomial *quotient);

/* The same value with a symbol for each product, as isl needs. Unknown if a counter is in one, or
 * if a number is so large that loop bounds made from it could overflow. */
Polynomial as_affine(Model *model, Polynomial a);

void print_polynomial(const Model *model, Polynomial a, Text *out);
