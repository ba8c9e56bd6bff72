/* Vector code runs the first reference for all lanes, then the second. That reverses the pair where
 * the second, in some iteration, meets the first in a later one. Inside an inner loop it can also
 * reverse them the other way round. Two tests rule this out:
 *
 *   - By window, when both move at the same rate: what one touches in an iteration is clear of
 *     what the other touches in the neighbouring ones.
 *   - By range: they stay apart over the whole loop.
 *
 * Either can be applied modulo a row length, which turns a[k * n + i] into a test on columns. */
#include "depend/overlap.h"

#include <math.h>

enum { MAX_EVIDENT_DISTANCE = 64 };

/* The bytes from `low` up to, but not including, `high`. */
typedef struct {
    Polynomial low, high;
} Span;

typedef struct {
    Nest *nest;
    const Reference *first, *second;
    Polynomial row; /* the modulus; unknown for none */
    PolynomialVec assumed;
    Proof proof;
    bool failed;
} Attempt;

/* The lanes that a constant inequality allows. */
static unsigned lanes_allowed(int64_t fixed, int64_t per_lane) {
    if (fixed < 0)
        return 0;
    return per_lane > 0 && fixed / per_lane < MAX_LANES ? (unsigned)(fixed / per_lane) + 1
                                                        : MAX_LANES;
}

/* What can be settled now is. */
static void require_any(Attempt *attempt, const Inequality *options, unsigned count) {
    Nest *nest = attempt->nest;
    Check check = {0};
    unsigned lanes = 0;
    bool may_pass = false;
    for (unsigned i = 0; i < count; i++) {
        Inequality option = options[i];
        int64_t fixed, per_lane;
        if (poly_is_constant(option.fixed, &fixed) &&
            poly_is_constant(option.per_lane, &per_lane)) {
            unsigned allowed = lanes_allowed(fixed, per_lane);
            lanes = allowed > lanes ? allowed : lanes;
        } else if (!option.fixed.is_unknown && !option.per_lane.is_unknown) {
            check.any[check.count++] = option;
            may_pass |= is_plausible(nest, option);
        }
    }
    if (lanes < MAX_LANES && may_pass)
        vec_push(nest->arena, &attempt->proof.checks, check);
    else if (lanes < attempt->proof.max_lanes)
        attempt->proof.max_lanes = lanes;
    attempt->failed |= attempt->proof.max_lanes < 2;
}

static void require(Attempt *attempt, Polynomial fixed, Polynomial per_lane) {
    require_any(attempt, &(Inequality){fixed, per_lane}, 1);
}

static Polynomial column_of(const Attempt *attempt, const Reference *reference) {
    Polynomial column = reference->address;
    if (!attempt->row.is_unknown)
        poly_divide(attempt->nest, reference->address, attempt->row, &column);
    return column;
}

static Span span_of(Attempt *attempt, const Reference *reference, Polynomial address) {
    Nest *nest = attempt->nest;
    Polynomial high = poly_extreme(nest, address, reference->loop, true, &attempt->assumed);
    return (Span){poly_extreme(nest, address, reference->loop, false, &attempt->assumed),
                  poly_offset(nest, poly_add(nest, high, reference->slack), reference->bytes)};
}

static Span mirrored(Nest *nest, Span span) {
    return (Span){poly_scale(nest, span.high, -1), poly_scale(nest, span.low, -1)};
}

/* Columns speak for addresses only if no two of them are a whole row apart. */
static void require_within_row(Attempt *attempt, Span a, Span b, Polynomial per_lane) {
    Nest *nest = attempt->nest;
    if (attempt->row.is_unknown)
        return;
    require(attempt, poly_subtract(nest, attempt->row, poly_subtract(nest, a.high, b.low)),
            per_lane);
    require(attempt, poly_subtract(nest, attempt->row, poly_subtract(nest, b.high, a.low)),
            per_lane);
}

/* `moving` advances by `stride` in each later lane, and must miss `still` in all of them. */
static void require_clear_ahead(Attempt *attempt, Span moving, Span still, Polynomial stride) {
    Nest *nest = attempt->nest;
    Inequality options[] = {
        {poly_subtract(nest, poly_add(nest, moving.low, stride), still.high), {0}},
        {poly_subtract(nest, still.low, moving.high), stride},
    };
    require_any(attempt, options, COUNT_OF(options));
}

static void try_window(Attempt *attempt) {
    Nest *nest = attempt->nest;
    IrLoop *loop = first_root(nest);
    Polynomial rest_a, rest_b;
    Polynomial stride = poly_coefficient(nest, column_of(attempt, attempt->first), loop, &rest_a);
    Polynomial other = poly_coefficient(nest, column_of(attempt, attempt->second), loop, &rest_b);
    if (!poly_equals(nest, stride, other) || poly_has_counter(nest, stride)) {
        attempt->failed = true;
        return;
    }
    Span a = span_of(attempt, attempt->first, rest_a),
         b = span_of(attempt, attempt->second, rest_b);
    if (poly_typical_value(nest, stride) < 0) {
        stride = poly_scale(nest, stride, -1);
        a = mirrored(nest, a);
        b = mirrored(nest, b);
    }
    require(attempt, stride, (Polynomial){0});
    require_within_row(attempt, a, b, stride);
    require_clear_ahead(attempt, a, b, stride);
    if (share_inner_loop(attempt->nest, attempt->first, attempt->second))
        require_clear_ahead(attempt, b, a, stride);
}

/* `a` is what matters of the first reference. */
static void require_apart(Attempt *attempt, Span a) {
    Nest *nest = attempt->nest;
    Span b = span_of(attempt, attempt->second, column_of(attempt, attempt->second));
    require_within_row(attempt, a, b, (Polynomial){0});
    Inequality options[] = {{poly_subtract(nest, b.low, a.high), {0}},
                            {poly_subtract(nest, a.low, b.high), {0}}};
    require_any(attempt, options, COUNT_OF(options));
}

static void try_range(Attempt *attempt) {
    require_apart(attempt, span_of(attempt, attempt->first, column_of(attempt, attempt->first)));
    attempt->proof.never_overlap = true;
}

/* The first reference's extreme in the next iteration, whose inner loops may run further. */
static Polynomial extreme_of_next(Attempt *attempt, bool greatest) {
    Nest *nest = attempt->nest;
    Polynomial rest,
        now = poly_extreme_in_iteration(nest, column_of(attempt, attempt->first),
                                        attempt->first->loop, greatest, &attempt->assumed);
    return poly_add(nest, now, poly_coefficient(nest, now, first_root(nest), &rest));
}

/* Only later iterations of the first reference matter, so a row and a column may meet in the corner
 * where both start. */
static void try_range_past_corner(Attempt *attempt) {
    const Reference *first = attempt->first;
    attempt->failed = share_inner_loop(attempt->nest, first, attempt->second);
    Polynomial low = span_of(attempt, first, extreme_of_next(attempt, false)).low;
    require_apart(attempt,
                  (Span){low, span_of(attempt, first, extreme_of_next(attempt, true)).high});
}

/* The steps that either reference takes in any loop, made positive. */
static PolynomialVec candidate_rows(Nest *nest, const Reference *first, const Reference *second) {
    PolynomialVec rows = {0};
    vec_push(nest->arena, &rows, (Polynomial){.is_unknown = true});
    const Reference *references[] = {first, second};
    for (unsigned i = 0; i < COUNT_OF(references) && first->base == second->base; i++) {
        for (IrLoop *loop = references[i]->loop; loop != ir_loop_parent(first_root(nest));
             loop = ir_loop_parent(loop)) {
            Polynomial rest, row = poly_coefficient(nest, references[i]->address, loop, &rest);
            double typical = poly_typical_value(nest, row);
            row = poly_scale(nest, row, typical < 0 ? -1 : 1);
            bool is_new = fabs(typical) > (double)first->bytes && !poly_has_counter(nest, row);
            vec_each (known, rows)
                is_new &= !poly_equals(nest, known, row);
            if (is_new && !row.is_unknown)
                vec_push(nest->arena, &rows, row);
        }
    }
    return rows;
}

static void require_assumptions(Attempt *attempt, PolynomialVec assumed) {
    vec_each (assumption, assumed)
        require(attempt, assumption, (Polynomial){0});
}

static bool is_better(const Proof *a, const Proof *b) {
    if (a->max_lanes != b->max_lanes)
        return a->max_lanes > b->max_lanes;
    return a->checks.count == 0 && b->checks.count > 0;
}

typedef void Test(Attempt *attempt);

static bool try_tests(Nest *nest, const Reference *first, const Reference *second,
                      Test *const *tests, Proof *proof) {
    *proof = (Proof){0};
    /* A check is repeated for each entry of one table, not for each pair of entries. */
    if (first->address.is_unknown || second->address.is_unknown || (first->table && second->table))
        return false;
    PolynomialVec rows = candidate_rows(nest, first, second);
    vec_each (row, rows) {
        for (unsigned i = 0; tests[i]; i++) {
            Attempt attempt = {nest, first, second, row, .proof.max_lanes = MAX_LANES};
            tests[i](&attempt);
            if (attempt.failed)
                continue;
            require_assumptions(&attempt, attempt.assumed);
            require_assumptions(&attempt, first->assumed);
            require_assumptions(&attempt, second->assumed);
            if (!attempt.failed && is_better(&attempt.proof, proof))
                *proof = attempt.proof;
            if (proof->max_lanes == MAX_LANES && proof->checks.count == 0)
                return true;
        }
    }
    return proof->max_lanes >= 2;
}

static bool is_field(Nest *nest, const Reference *reference) {
    int64_t stride;
    Polynomial rest;
    return poly_is_constant(poly_coefficient(nest, reference->address, first_root(nest), &rest),
                            &stride) &&
           stride > reference->bytes;
}

bool prove_clear_by_lanes(Nest *nest, const Reference *first, const Reference *second,
                          Proof *proof) {
    /* The range test also lets sums stay in registers, and a struct's fields move together. */
    bool prefers_range = ir_loop_child_count(first_root(nest)) > 0 || is_field(nest, first);
    Test *const tests[] = {prefers_range ? try_range : try_window,
                           prefers_range ? try_window : try_range, try_range_past_corner, NULL};
    return try_tests(nest, first, second, tests, proof);
}

bool prove_apart(Nest *nest, const Reference *first, const Reference *second, Proof *proof) {
    return try_tests(nest, first, second, (Test *const[]){try_range, NULL}, proof);
}

static bool overlaps(Polynomial gap, const Reference *first, const Reference *second) {
    int64_t bytes;
    return poly_is_constant(gap, &bytes) && bytes > -second->bytes && bytes < first->bytes;
}

/* Only references that move in step are judged, in the same inner iteration or adjacent ones. */
int find_evident_conflict(Nest *nest, const Reference *first, const Reference *second) {
    Polynomial rest, gap = poly_subtract(nest, second->address, first->address);
    Polynomial stride = poly_coefficient(nest, first->address, first_root(nest), &rest);
    if (!is_exact(first) || !is_exact(second) || gap.is_unknown || stride.is_unknown ||
        poly_has_counter(nest, gap))
        return 0;
    bool is_nested = first->loop == second->loop && first->loop != first_root(nest);
    Polynomial inner = poly_coefficient(nest, first->address, first->loop, &rest);

    /* Any greater distance can only be found if it is a plain number of strides. */
    int64_t bytes, step;
    bool is_plain = poly_is_constant(gap, &bytes) && poly_is_constant(stride, &step);
    for (int distance = 1; distance <= (is_plain ? MAX_EVIDENT_DISTANCE : 8); distance++) {
        Polynomial ahead = poly_subtract(nest, gap, poly_scale(nest, stride, distance));
        if (first != second && overlaps(ahead, first, second))
            return distance;
        if (!is_nested || distance > 1 || (first == second && stride.terms.count == 0))
            continue;
        if (overlaps(poly_add(nest, ahead, inner), first, second))
            return distance;
        Polynomial behind = poly_add(nest, gap, stride);
        if (overlaps(poly_subtract(nest, behind, inner), first, second))
            return -distance;
    }
    return 0;
}
