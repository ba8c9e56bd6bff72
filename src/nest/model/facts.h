/* Reasoning about inequalities that is quick, and whose results are polynomials. */
#pragma once

#include "nest/model/symbols.h"

/* Of two facts that differ by a constant, only the stronger is kept. `facts` may share its storage,
 * so `with_fact` copies it. */
void keep_least(Model *model, PolynomialVec *facts, Polynomial fact); /* even one that is plain */
void add_fact(Model *model, Facts *facts, Polynomial fact);
Facts with_fact(Model *model, Facts facts, Polynomial fact);
Facts with_facts(Model *model, Facts facts, Facts more);

/* Fourier-Motzkin elimination: what the facts say of the other symbols. Clears `is_exact` if that
 * may be true of more points than the facts are. */
Facts eliminate(Model *model, Facts facts, const SourceLoop *loop, bool *is_exact);

/* A bound on `a`, with no counter, wherever the facts hold. It may rest on new assumptions about
 * the signs of strides. */
Polynomial extreme_of(Model *model, Polynomial a, Facts facts, bool greatest);

/* At least as many as the values that a loop's counter takes where the facts hold. */
Polynomial extent_of(Model *model, const SourceLoop *loop, Facts facts);

/* Whether two polynomials are equal wherever the facts hold, by the equations among those. */
bool agree_where(Model *model, Polynomial a, Polynomial b, Facts facts);

/* Whether a fact with no counter can be true, if its symbols are sizes of arrays that are not tiny.
 */
bool can_hold(const Model *model, Polynomial fact);

/* Has the guard ensure that `fact` is not negative wherever `facts` hold. False, with nothing
 * assumed, if it would then seldom pass. */
bool assume_where(Model *model, Polynomial fact, Facts facts);

/* Roughly, for an array with row pointers; else 1. */
Polynomial rows_of_array(Model *model, const Array *array);

/* The lowest addresses, or the highest ends, that may be an array's; or with row pointers, a row's.
 */
PolynomialVec ends_of_array(Model *model, const Array *array, bool greatest);
