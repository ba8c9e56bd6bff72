/* Addresses as integer polynomials, so that a[i * n + j] can be reasoned about for unknown n. */
#pragma once

#include "depend/nest.h"
#include "support/text.h"

enum { MAX_DEGREE = 5, MAX_MONOMIALS = 48 };

typedef struct {
    int64_t coefficient;
    unsigned degree;
    unsigned symbols[MAX_DEGREE]; /* in rising order */
} Monomial;

/* Any operation on an unknown polynomial, or one that overflows, gives an unknown one. */
typedef struct {
    VEC(Monomial) terms; /* sorted, with no zero coefficient */
    bool is_unknown;
} Polynomial;

typedef VEC(Polynomial) PolynomialVec;

/* Arithmetic uses nothing of the nest but its arena. */
Polynomial poly_constant(Nest *nest, int64_t value);
Polynomial poly_numbered_symbol(Nest *nest, unsigned number);
Polynomial poly_symbol(Nest *nest, Symbol symbol);
Polynomial poly_add(Nest *nest, Polynomial a, Polynomial b);
Polynomial poly_subtract(Nest *nest, Polynomial a, Polynomial b);
Polynomial poly_multiply(Nest *nest, Polynomial a, Polynomial b);
Polynomial poly_scale(Nest *nest, Polynomial a, int64_t factor);
Polynomial poly_offset(Nest *nest, Polynomial a, int64_t constant);

bool poly_is_constant(Polynomial a, int64_t *value);
bool poly_equals(Nest *nest, Polynomial a, Polynomial b);
bool poly_has_counter(const Nest *nest, Polynomial a);
/* Whether it has the counter of a loop that is not running in `loop`, and so stands for where that
 * loop happened to stop. */
bool poly_has_finished_counter(const Nest *nest, Polynomial a, const IrLoop *loop);

/* Sets `table` to the one whose entries `a` uses, if any. False if that makes two. */
bool poly_find_table(const Nest *nest, Polynomial a, const Table **table);

/* Writes `a` as coefficient * counter + rest. Unknown if it is not linear in the loop's counter. */
Polynomial poly_coefficient(Nest *nest, Polynomial a, IrLoop *loop, Polynomial *rest);

/* Writes `a` as quotient * divisor + rest, so that little is left. The rest may be negative. */
Polynomial poly_divide(Nest *nest, Polynomial a, Polynomial divisor, Polynomial *rest);

/* Its value for sizes and positions typical of a nest in mid-run. Never a proof of anything. */
double poly_typical_value(const Nest *nest, Polynomial a);

void poly_print(const Nest *nest, Polynomial a, Text *out);
