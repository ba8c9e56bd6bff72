/* Conditions on the symbols of a nest, to be tested before it starts. */
#pragma once

#include "depend/polynomial.h"

/* fixed - per_lane * (lanes - 1) >= 0 */
typedef struct {
    Polynomial fixed, per_lane;
} Inequality;

enum { MAX_FOOTPRINTS = 128 };

/* The bytes of one array, from the least of `lows` up to the greatest of `highs` (footprints.h). */
typedef struct Footprint {
    PolynomialVec lows, highs;
    VEC(const struct Footprint *) avoided;
    unsigned number;
} Footprint;

/* Holds if any of its inequalities does; or, with none, if its footprint overlaps none that it
 * avoids.
 */
typedef struct {
    Inequality any[2];
    unsigned count;
    const Footprint *footprint;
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
bool is_checked_by_entry(const Nest *nest, CheckVec checks, const Table *table);

/* Whether a check has to wait until the least and greatest entries of tables are known. */
bool follows_scans(const Nest *nest, Check check);
bool is_bounded_by_scan(const Nest *nest, CheckVec checks, const Table *table);

/* Either of the two. */
bool is_scanned(const Nest *nest, CheckVec checks, const Table *table);

/* How many plain checks take as long as these do, scans aside. */
double weight_of_checks(CheckVec checks);

void print_checks(const Nest *nest, CheckVec checks, Text *out);
