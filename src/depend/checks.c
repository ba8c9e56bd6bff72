#include "depend/checks.h"

static bool is_same_but_for_constant(Nest *nest, Inequality a, Inequality b, int64_t *slack) {
    return poly_equals(nest, a.per_lane, b.per_lane) &&
           poly_is_constant(poly_subtract(nest, a.fixed, b.fixed), slack);
}

/* The stricter serves for both. */
static bool merge_check(Nest *nest, Check *known, Check check) {
    for (unsigned swap = 0; known->count == check.count && swap < check.count; swap++) {
        int64_t slack[2];
        bool matches = true;
        for (unsigned i = 0; i < check.count; i++)
            matches &=
                is_same_but_for_constant(nest, known->any[i], check.any[i ^ swap], &slack[i]);
        for (unsigned i = 0; matches && i < check.count; i++)
            if (slack[i] > 0)
                known->any[i] = check.any[i ^ swap];
        if (matches)
            return true;
    }
    return false;
}

void add_check(Nest *nest, CheckVec *checks, Check check) {
    for (unsigned i = 0; i < checks->count; i++)
        if (merge_check(nest, &checks->items[i], check))
            return;
    vec_push(nest->arena, checks, check);
}

bool add_assumptions(Nest *nest, CheckVec *checks, PolynomialVec assumed) {
    int64_t constant;
    vec_each (assumption, assumed)
        if (assumption.is_unknown || (poly_is_constant(assumption, &constant) && constant < 0))
            return false;
    vec_each (assumption, assumed)
        if (!poly_is_constant(assumption, &constant))
            add_check(nest, checks, (Check){.any = {{.fixed = assumption}}, .count = 1});
    return true;
}

/* That an index fits its type is likely even if a product of typical sizes would not. */
static bool is_limit_of_type(Polynomial a) {
    return a.terms.count > 0 && a.terms.items[0].degree == 0 &&
           a.terms.items[0].coefficient > INT32_MAX / 2;
}

/* Typical values are all alike, so a miss by one, as of n - m - 1, says nothing. */
bool is_plausible(const Nest *nest, Inequality inequality) {
    return is_limit_of_type(inequality.fixed) || poly_typical_value(nest, inequality.fixed) + 1 >=
                                                     poly_typical_value(nest, inequality.per_lane);
}

const Table *table_of_check(const Nest *nest, Check check) {
    const Table *table = NULL;
    for (unsigned i = 0; i < check.count; i++) {
        poly_find_table(nest, check.any[i].fixed, &table);
        poly_find_table(nest, check.any[i].per_lane, &table);
    }
    return table;
}

bool is_checked_by_entry(const Nest *nest, CheckVec checks, const Table *table) {
    vec_each (check, checks)
        if (table && table_of_check(nest, check) == table)
            return true;
    return false;
}

/* Here and below, a null `leader` stands for any. */
static bool has_end_of(const Nest *nest, Polynomial a, const Table *leader) {
    vec_each (term, a.terms) {
        for (unsigned i = 0; i < term.degree; i++) {
            const Table *scanned = nest->symbols.items[term.symbols[i]].scanned;
            if (scanned && (!leader || scanned == leader))
                return true;
        }
    }
    return false;
}

static bool footprint_has_end_of(const Nest *nest, const Footprint *footprint,
                                 const Table *leader) {
    bool has_end = false;
    vec_each (low, footprint->lows)
        has_end |= has_end_of(nest, low, leader);
    vec_each (high, footprint->highs)
        has_end |= has_end_of(nest, high, leader);
    return has_end;
}

static bool check_has_end_of(const Nest *nest, Check check, const Table *leader) {
    bool has_end = check.footprint && footprint_has_end_of(nest, check.footprint, leader);
    for (unsigned i = 0; check.footprint && i < check.footprint->avoided.count; i++)
        has_end |= footprint_has_end_of(nest, check.footprint->avoided.items[i], leader);
    for (unsigned i = 0; i < check.count; i++)
        has_end |= has_end_of(nest, check.any[i].fixed, leader) ||
                   has_end_of(nest, check.any[i].per_lane, leader);
    return has_end;
}

/* Footprints are tested together. */
bool follows_scans(const Nest *nest, Check check) {
    return check.footprint || check_has_end_of(nest, check, NULL);
}

bool is_bounded_by_scan(const Nest *nest, CheckVec checks, const Table *table) {
    vec_each (check, checks)
        if (table && check_has_end_of(nest, check, table->leader))
            return true;
    return false;
}

bool is_scanned(const Nest *nest, CheckVec checks, const Table *table) {
    return is_checked_by_entry(nest, checks, table) || is_bounded_by_scan(nest, checks, table);
}

double weight_of_checks(CheckVec checks) {
    const double share_in_vector = 0.25;
    double weight = checks.count;
    vec_each (check, checks)
        weight += check.footprint ? share_in_vector * check.footprint->avoided.count : 0;
    return weight;
}

void print_checks(const Nest *nest, CheckVec checks, Text *out) {
    vec_each (check, checks) {
        if (check.footprint)
            text_printf(out, "check   array %u is apart from %u others", check.footprint->number,
                        check.footprint->avoided.count);
        for (unsigned i = 0; i < check.count; i++) {
            text_append(out, i ? "\n     or " : "check   ");
            poly_print(nest, check.any[i].fixed, out);
            text_append(out, " >= (lanes - 1) * ");
            poly_print(nest, check.any[i].per_lane, out);
        }
        text_append(out, "\n");
    }
}
