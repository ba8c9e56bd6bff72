/* Tests on one pair of references.
 *
 * Vector code runs the first reference for all lanes, then the second. That reverses the pair where
 * the second, in some iteration, meets the first in a later one. Inside an inner loop it can also
 * reverse them the other way round. Two tests rule this out:
 *
 *   - By window, when both move at the same rate: what one touches in an iteration is clear of
 *     what the other touches in the neighbouring ones.
 *   - By range: they stay apart over the whole loop.
 *
 * Either can be applied modulo a row length, which turns a[k * n + i] into a test on columns. */
#include "vectorize/depend/dependence.h"

#include "plan/flow.h"

#include <math.h>

enum { MAX_EVIDENT_DISTANCE = 64 };

/* The bytes from `low` up to, but not including, `high`. */
typedef struct {
    Polynomial low, high;
} Span;

typedef struct {
    Algebra *algebra;
    const Reference *first, *second;
    Polynomial row; /* the modulus; unknown for none */
    PolynomialVec assumed;
    Proof proof;
    bool failed;
} Attempt;

bool share_inner_loop(const Reference *a, const Reference *b) {
    Region *outermost = a->inst->block->region;
    while (outermost && outermost->parent)
        outermost = outermost->parent;
    return outermost && region_contains(outermost, b->inst->block);
}

/* The lanes that a constant inequality allows. */
static unsigned lanes_allowed(int64_t fixed, int64_t per_lane) {
    if (fixed < 0)
        return 0;
    return per_lane > 0 && fixed / per_lane < MAX_LANES ? (unsigned)(fixed / per_lane) + 1
                                                        : MAX_LANES;
}

/* That an index fits its type is likely even if a product of typical sizes would not. */
static bool is_limit_of_type(Polynomial a) {
    return a.terms.count > 0 && a.terms.items[0].degree == 0 &&
           a.terms.items[0].coefficient > INT32_MAX / 2;
}

/* What can be settled now is. A check that typical values fail would be code that never runs.
 * They are all alike, so a miss by one, as of n - m - 1, says nothing. */
static void require_any(Attempt *attempt, const Inequality *options, unsigned count) {
    Algebra *algebra = attempt->algebra;
    Check check = {0};
    unsigned lanes = 0;
    bool is_plausible = false;
    for (unsigned i = 0; i < count; i++) {
        Inequality option = options[i];
        int64_t fixed, per_lane;
        if (poly_is_constant(option.fixed, &fixed) &&
            poly_is_constant(option.per_lane, &per_lane)) {
            unsigned allowed = lanes_allowed(fixed, per_lane);
            lanes = allowed > lanes ? allowed : lanes;
        } else if (!option.fixed.is_unknown && !option.per_lane.is_unknown) {
            check.any[check.count++] = option;
            is_plausible |=
                is_limit_of_type(option.fixed) || poly_typical_value(algebra, option.fixed) + 1 >=
                                                      poly_typical_value(algebra, option.per_lane);
        }
    }
    if (lanes < MAX_LANES && is_plausible)
        vec_push(algebra->plan->arena, &attempt->proof.checks, check);
    else if (lanes < attempt->proof.max_lanes)
        attempt->proof.max_lanes = lanes;
    attempt->failed |= attempt->proof.max_lanes < 2;
}

static void require(Attempt *attempt, Polynomial fixed, Polynomial per_lane) {
    require_any(attempt, &(Inequality){fixed, per_lane}, 1);
}

static Polynomial column_of(const Attempt *attempt, const Reference *reference) {
    if (attempt->row.is_unknown)
        return reference->address;
    return poly_reduce(attempt->algebra, reference->address, attempt->row);
}

static Span span_of(Attempt *attempt, const Reference *reference, Polynomial address) {
    Algebra *algebra = attempt->algebra;
    Polynomial high = poly_extreme(algebra, address, reference->loop, true, &attempt->assumed);
    return (Span){
        poly_extreme(algebra, address, reference->loop, false, &attempt->assumed),
        poly_offset(algebra, poly_add(algebra, high, reference->slack), reference->bytes)};
}

static Span mirrored(Algebra *algebra, Span span) {
    return (Span){poly_scale(algebra, span.high, -1), poly_scale(algebra, span.low, -1)};
}

/* Columns speak for addresses only if no two of them are a whole row apart. */
static void require_within_row(Attempt *attempt, Span a, Span b, Polynomial per_lane) {
    Algebra *algebra = attempt->algebra;
    if (attempt->row.is_unknown)
        return;
    require(attempt, poly_subtract(algebra, attempt->row, poly_subtract(algebra, a.high, b.low)),
            per_lane);
    require(attempt, poly_subtract(algebra, attempt->row, poly_subtract(algebra, b.high, a.low)),
            per_lane);
}

/* `moving` advances by `stride` in each later lane, and must miss `still` in all of them. */
static void require_clear_ahead(Attempt *attempt, Span moving, Span still, Polynomial stride) {
    Algebra *algebra = attempt->algebra;
    Inequality options[] = {
        {poly_subtract(algebra, poly_add(algebra, moving.low, stride), still.high), {0}},
        {poly_subtract(algebra, still.low, moving.high), stride},
    };
    require_any(attempt, options, COUNT_OF(options));
}

static void try_window(Attempt *attempt) {
    Algebra *algebra = attempt->algebra;
    IrLoop *loop = algebra->plan->loop;
    Polynomial rest_a, rest_b;
    Polynomial stride =
        poly_coefficient(algebra, column_of(attempt, attempt->first), loop, &rest_a);
    Polynomial other =
        poly_coefficient(algebra, column_of(attempt, attempt->second), loop, &rest_b);
    if (!poly_equals(algebra, stride, other) || poly_has_counter(algebra, stride)) {
        attempt->failed = true;
        return;
    }
    Span a = span_of(attempt, attempt->first, rest_a),
         b = span_of(attempt, attempt->second, rest_b);
    if (poly_typical_value(algebra, stride) < 0) {
        stride = poly_scale(algebra, stride, -1);
        a = mirrored(algebra, a);
        b = mirrored(algebra, b);
    }
    require(attempt, stride, (Polynomial){0});
    require_within_row(attempt, a, b, stride);
    require_clear_ahead(attempt, a, b, stride);
    if (share_inner_loop(attempt->first, attempt->second))
        require_clear_ahead(attempt, b, a, stride);
}

/* `a` is what matters of the first reference. */
static void require_apart(Attempt *attempt, Span a) {
    Algebra *algebra = attempt->algebra;
    Span b = span_of(attempt, attempt->second, column_of(attempt, attempt->second));
    require_within_row(attempt, a, b, (Polynomial){0});
    Inequality options[] = {{poly_subtract(algebra, b.low, a.high), {0}},
                            {poly_subtract(algebra, a.low, b.high), {0}}};
    require_any(attempt, options, COUNT_OF(options));
}

static void try_range(Attempt *attempt) {
    require_apart(attempt, span_of(attempt, attempt->first, column_of(attempt, attempt->first)));
    attempt->proof.never_overlap = true;
}

/* The first reference's extreme in the next iteration, whose inner loops may run further. */
static Polynomial extreme_of_next(Attempt *attempt, bool greatest) {
    Algebra *algebra = attempt->algebra;
    Polynomial rest,
        now = poly_extreme_in_iteration(algebra, column_of(attempt, attempt->first),
                                        attempt->first->loop, greatest, &attempt->assumed);
    return poly_add(algebra, now, poly_coefficient(algebra, now, algebra->plan->loop, &rest));
}

/* Only later iterations of the first reference matter, so a row and a column may meet in the corner
 * where both start. */
static void try_range_past_corner(Attempt *attempt) {
    const Reference *first = attempt->first;
    attempt->failed = share_inner_loop(first, attempt->second);
    Polynomial low = span_of(attempt, first, extreme_of_next(attempt, false)).low;
    require_apart(attempt,
                  (Span){low, span_of(attempt, first, extreme_of_next(attempt, true)).high});
}

/* The steps that either reference takes in any loop, made positive. */
static PolynomialVec candidate_rows(Algebra *algebra, const Reference *first,
                                    const Reference *second) {
    PolynomialVec rows = {0};
    vec_push(algebra->plan->arena, &rows, (Polynomial){.is_unknown = true});
    const Reference *references[] = {first, second};
    for (unsigned i = 0; i < COUNT_OF(references) && first->base == second->base; i++) {
        for (IrLoop *loop = references[i]->loop; loop != ir_loop_parent(algebra->plan->loop);
             loop = ir_loop_parent(loop)) {
            Polynomial rest, row = poly_coefficient(algebra, references[i]->address, loop, &rest);
            double typical = poly_typical_value(algebra, row);
            row = poly_scale(algebra, row, typical < 0 ? -1 : 1);
            bool is_new = fabs(typical) > (double)first->bytes && !poly_has_counter(algebra, row);
            vec_each (known, rows)
                is_new &= !poly_equals(algebra, known, row);
            if (is_new && !row.is_unknown)
                vec_push(algebra->plan->arena, &rows, row);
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

static bool try_tests(Algebra *algebra, const Reference *first, const Reference *second,
                      Test *const *tests, Proof *proof) {
    *proof = (Proof){0};
    /* A check is repeated for each entry of one table, not for each pair of entries. */
    if (first->address.is_unknown || second->address.is_unknown || (first->table && second->table))
        return false;
    PolynomialVec rows = candidate_rows(algebra, first, second);
    vec_each (row, rows) {
        for (unsigned i = 0; tests[i]; i++) {
            Attempt attempt = {algebra, first, second, row, .proof.max_lanes = MAX_LANES};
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

static bool is_field(Algebra *algebra, const Reference *reference) {
    int64_t stride;
    Polynomial rest;
    return poly_is_constant(
               poly_coefficient(algebra, reference->address, algebra->plan->loop, &rest),
               &stride) &&
           stride > reference->bytes;
}

bool prove_independent(Algebra *algebra, const Reference *first, const Reference *second,
                       Proof *proof) {
    /* The range test also lets sums stay in registers, and a struct's fields move together. */
    bool prefers_range = algebra->plan->regions.count > 0 || is_field(algebra, first);
    Test *const tests[] = {prefers_range ? try_range : try_window,
                           prefers_range ? try_window : try_range, try_range_past_corner, NULL};
    return try_tests(algebra, first, second, tests, proof);
}

bool prove_apart(Algebra *algebra, const Reference *first, const Reference *second, Proof *proof) {
    return try_tests(algebra, first, second, (Test *const[]){try_range, NULL}, proof);
}

static bool overlaps(Polynomial gap, const Reference *first, const Reference *second) {
    int64_t bytes;
    return poly_is_constant(gap, &bytes) && bytes > -second->bytes && bytes < first->bytes;
}

/* Only references that move in step are judged, in the same inner iteration or adjacent ones. */
int find_evident_conflict(Algebra *algebra, const Reference *first, const Reference *second) {
    Polynomial rest, gap = poly_subtract(algebra, second->address, first->address);
    Polynomial stride = poly_coefficient(algebra, first->address, algebra->plan->loop, &rest);
    if (!is_exact(first) || !is_exact(second) || gap.is_unknown || stride.is_unknown ||
        poly_has_counter(algebra, gap))
        return 0;
    bool is_nested = first->loop == second->loop && first->loop != algebra->plan->loop;
    Polynomial inner = poly_coefficient(algebra, first->address, first->loop, &rest);

    /* Any greater distance can only be found if it is a plain number of strides. */
    int64_t bytes, step;
    bool is_plain = poly_is_constant(gap, &bytes) && poly_is_constant(stride, &step);
    for (int distance = 1; distance <= (is_plain ? MAX_EVIDENT_DISTANCE : 8); distance++) {
        Polynomial ahead = poly_subtract(algebra, gap, poly_scale(algebra, stride, distance));
        if (first != second && overlaps(ahead, first, second))
            return distance;
        if (!is_nested || distance > 1 || (first == second && stride.terms.count == 0))
            continue;
        if (overlaps(poly_add(algebra, ahead, inner), first, second))
            return distance;
        Polynomial behind = poly_add(algebra, gap, stride);
        if (overlaps(poly_subtract(algebra, behind, inner), first, second))
            return -distance;
    }
    return 0;
}
