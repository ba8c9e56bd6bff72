/* Addresses as integer polynomials, so that a[i * n + j] can be reasoned about for unknown n.
 *
 * A symbol is either the iteration number of a loop in the nest, counted from 0, or a value that is
 * fixed before the nest starts. */
#pragma once

#include "vectorize/depend/speculation.h"

enum { MAX_DEGREE = 5, MAX_MONOMIALS = 48 };

typedef struct {
    IrLoop *counted; /* the loop that it counts, or null */
    Scev *value;     /* otherwise; a narrow integer stands for its sign extension */
    bool is_outer_counter;
    double typical;     /* 0 for whatever is usual for its kind */
    const Table *table; /* if the value is any one of its entries */
} Symbol;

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

typedef struct {
    Plan *plan;
    const Speculation *speculation; /* or null */
    VEC(Symbol) symbols;
    Map symbol_numbers;
} Algebra;

Polynomial poly_constant(Algebra *algebra, int64_t value);
Polynomial poly_symbol(Algebra *algebra, Symbol symbol);
Polynomial poly_add(Algebra *algebra, Polynomial a, Polynomial b);
Polynomial poly_subtract(Algebra *algebra, Polynomial a, Polynomial b);
Polynomial poly_multiply(Algebra *algebra, Polynomial a, Polynomial b);
Polynomial poly_scale(Algebra *algebra, Polynomial a, int64_t factor);
Polynomial poly_offset(Algebra *algebra, Polynomial a, int64_t constant);

bool poly_is_constant(Polynomial a, int64_t *value);
bool poly_equals(Algebra *algebra, Polynomial a, Polynomial b);
bool poly_has_counter(const Algebra *algebra, Polynomial a);
/* Whether it has the counter of a loop that is not running in `loop`, and so stands for where that
 * loop happened to stop. */
bool poly_has_finished_counter(const Algebra *algebra, Polynomial a, const IrLoop *loop);

/* Sets `table` to the one whose entries `a` uses, if any. False if that makes two. */
bool poly_find_table(const Algebra *algebra, Polynomial a, const Table **table);

/* Writes `a` as coefficient * counter + rest. Unknown if it is not linear in the loop's counter. */
Polynomial poly_coefficient(Algebra *algebra, Polynomial a, IrLoop *loop, Polynomial *rest);

/* `a` less a multiple of `modulus`, chosen to leave little. */
Polynomial poly_reduce(Algebra *algebra, Polynomial a, Polynomial modulus);

/* Its value for sizes and positions typical of a nest in mid-run. Never a proof of anything. */
double poly_typical_value(const Algebra *algebra, Polynomial a);

/* The next two hold provided that what they add to `assumed` is not negative. */
Polynomial poly_from_scev(Algebra *algebra, Scev *scev, PolynomialVec *assumed);

/* The greatest or least value over all iterations of `loop` and of the loops around it, up to and
 * including the one being vectorized. */
Polynomial poly_extreme(Algebra *algebra, Polynomial a, IrLoop *loop, bool greatest,
                        PolynomialVec *assumed);

/* The same within one iteration of that loop, whose counter is left in the result. */
Polynomial poly_extreme_in_iteration(Algebra *algebra, Polynomial a, IrLoop *loop, bool greatest,
                                     PolynomialVec *assumed);

void poly_print(const Algebra *algebra, Polynomial a, Text *out);
