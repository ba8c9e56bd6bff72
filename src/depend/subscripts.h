/* From LLVM's scalar evolution to polynomials, and their extremes over a nest.
 *
 * Each result holds provided that what was added to `assumed` is not negative. */
#pragma once

#include "depend/polynomial.h"

Polynomial poly_from_scev(Nest *nest, Scev *scev, PolynomialVec *assumed);

/* The way back, in 64 bits that wrap around, for one with no counter and no table. */
Scev *scev_from_poly(Nest *nest, Polynomial a);

/* The number of a loop's last iteration, in the counters of the loops around it. It is exact if
 * back_edges_of_loop has an exact count, and otherwise a bound. */
Polynomial last_iteration(Nest *nest, IrLoop *loop, PolynomialVec *assumed);

/* The greatest or least value over all iterations of `loop` and of the nest's loops around it. */
Polynomial poly_extreme(Nest *nest, Polynomial a, IrLoop *loop, bool greatest,
                        PolynomialVec *assumed);

/* The same within one iteration of the root, whose counter is left in the result. */
Polynomial poly_extreme_in_iteration(Nest *nest, Polynomial a, IrLoop *loop, bool greatest,
                                     PolynomialVec *assumed);

/* The deepest loop whose counter is in `a`; or else the nest's own. */
IrLoop *innermost_counted_loop(const Nest *nest, Polynomial a);
