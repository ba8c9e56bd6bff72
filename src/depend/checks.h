/* Conditions on the symbols of a nest, to be tested before it starts. */
#pragma once

#include "depend/polynomial.h"

/* fixed - per_lane * (lanes - 1) >= 0 */
typedef struct {
    Polynomial fixed, per_lane;
} Inequality;

/* Holds if any of its inequalities does. */
typedef struct {
    Inequality any[2];
    unsigned count;
} Check;

typedef VEC(Check) CheckVec;

/* Checks that differ by a constant, as those of neighbouring subscripts do, become one. */
void add_check(Nest *nest, CheckVec *checks, Check check);

/* Adds that none is negative. False, with nothing added, if one is unknown or sure to be. */
bool add_assumptions(Nest *nest, CheckVec *checks, PolynomialVec assumed);

/* Whether typical values pass, for two lanes. Otherwise it would guard code that never runs. */
bool is_plausible(const Nest *nest, Inequality inequality);

/* The table for each of whose entries a check must hold, or null. */
const Table *table_of_check(const Nest *nest, Check check);
bool is_scanned(const Nest *nest, CheckVec checks, const Table *table); /* whether any must */

void print_checks(const Nest *nest, CheckVec checks, Text *out);
