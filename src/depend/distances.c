/* Each pair of subscripts gives an equation in the counters of the first reference and the
 * distances to the second. Two tests go through them:
 *
 *   - The GCD test: some multiple of the coefficients' greatest common divisor must fit.
 *   - Banerjee's bounds, used to narrow each unknown by the ranges of the others. What one
 *     subscript shows is thereby passed on to the next, as in the Delta test. */
#include "depend/distances.h"

#include "depend/delinearize.h"
#include "depend/overlap.h"

/* Narrowing may go on by one step at a time, and is right wherever it stops. */
enum { ROUNDS = 4 };

/* No sum of coefficients this small times distances overflows. */
static const int64_t LARGEST_COEFFICIENT = INT64_C(1) << 48;
typedef __int128 Wide;

typedef struct {
    Distance *unknown;
    int64_t coefficient;
} Term;

/* The sum of the terms is from `least` to `greatest`. */
typedef struct {
    VEC(Term) terms;
    Wide least, greatest;
} Equation;

typedef struct {
    Nest *nest;
    IrLoopVec loops[2];    /* around each reference, from its root */
    Distance *counters[2]; /* by level; the second's serve only where the first has no loop */
    Distances result;
    VEC(Equation) equations;
    bool has_symbolic_gap;
} System;

static IrLoopVec loops_around(const Nest *nest, IrLoop *loop) {
    if (!root_around(nest, loop))
        return (IrLoopVec){0};
    IrLoopVec loops = loops_around(nest, ir_loop_parent(loop));
    vec_push(nest->arena, &loops, loop);
    return loops;
}

static Distance range_of_counter(const Nest *nest, IrLoop *loop) {
    BackEdges count = back_edges_of_loop(nest->evolution, loop);
    bool runs_on = loop == first_root(nest) && nest->back_edges && nest->back_edges != count.bound;
    return (Distance){0, runs_on || count.limit > INT64_MAX ? INT64_MAX : (int64_t)count.limit};
}

static System new_system(Nest *nest, const Reference *first, const Reference *second) {
    System s = {nest, .loops = {loops_around(nest, first->loop), loops_around(nest, second->loop)}};
    for (unsigned side = 0; side < 2; side++) {
        s.counters[side] = NEW_ARRAY(nest->arena, Distance, s.loops[side].count);
        vec_each (loop, s.loops[side])
            s.counters[side][loop_index] = range_of_counter(nest, loop);
    }
    for (unsigned i = 0; i < s.loops[0].count && i < s.loops[1].count; i++)
        vec_push(nest->arena, &s.result.levels,
                 (Distance){-s.counters[0][i].greatest, s.counters[1][i].greatest});
    return s;
}

static bool is_small(int64_t coefficient) {
    return coefficient > -LARGEST_COEFFICIENT && coefficient < LARGEST_COEFFICIENT;
}

/* Takes a level's counter out of a subscript. */
static bool take_coefficient(System *s, unsigned side, unsigned level, Polynomial *subscript,
                             int64_t *coefficient) {
    *coefficient = 0;
    if (level >= s->loops[side].count)
        return true;
    Polynomial found =
        poly_coefficient(s->nest, *subscript, s->loops[side].items[level], subscript);
    return poly_is_constant(found, coefficient) && is_small(*coefficient);
}

static void add_term(System *s, Equation *equation, Distance *unknown, int64_t coefficient) {
    if (coefficient != 0)
        vec_push(s->nest->arena, &equation->terms, (Term){unknown, coefficient});
}

static int64_t gcd(int64_t a, int64_t b) {
    return b == 0 ? (a < 0 ? -a : a) : gcd(b, a % b);
}

static Wide divide_down(Wide a, Wide b) {
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static Wide divide_up(Wide a, Wide b) {
    return -divide_down(-a, b);
}

/* `b - a` is within `slack`. An equation that is left out only makes the distances wider. */
static void add_equation(System *s, Polynomial a, Polynomial b, Distance slack) {
    Equation equation = {.least = slack.least, .greatest = slack.greatest};
    for (unsigned level = 0; level < s->loops[0].count || level < s->loops[1].count; level++) {
        int64_t of_a, of_b;
        if (!take_coefficient(s, 0, level, &a, &of_a) || !take_coefficient(s, 1, level, &b, &of_b))
            return;
        bool has_first = level < s->loops[0].count;
        add_term(s, &equation, &s->counters[!has_first][level], of_b - of_a);
        if (level < s->result.levels.count)
            add_term(s, &equation, &s->result.levels.items[level], of_b);
    }
    Polynomial gap = poly_subtract(s->nest, b, a);
    if (gap.is_unknown)
        return;
    int64_t divisor = 0;
    bool has_symbols = false;
    vec_each (term, equation.terms)
        divisor = gcd(divisor, term.coefficient);
    vec_each (term, gap.terms) {
        if (!is_small(term.coefficient))
            return;
        has_symbols |= term.degree > 0;
        divisor = term.degree > 0 ? gcd(divisor, term.coefficient) : divisor;
        equation.least -= term.degree > 0 ? 0 : term.coefficient;
        equation.greatest -= term.degree > 0 ? 0 : term.coefficient;
    }
    s->result.never_meet |=
        divisor == 0 ? equation.least > 0 || equation.greatest < 0
                     : divide_up(equation.least, divisor) > divide_down(equation.greatest, divisor);
    s->has_symbolic_gap |= has_symbols;
    if (!has_symbols)
        vec_push(s->nest->arena, &s->equations, equation);
}

static Wide extreme_of(Term term, bool greatest) {
    return (Wide)term.coefficient *
           ((term.coefficient > 0) == greatest ? term.unknown->greatest : term.unknown->least);
}

/* False if no value is left for some unknown. */
static bool narrow(const Equation *equation) {
    vec_each (term, equation->terms) {
        Wide low = equation->least, high = equation->greatest;
        vec_each (other, equation->terms) {
            low -= other_index == term_index ? 0 : extreme_of(other, true);
            high -= other_index == term_index ? 0 : extreme_of(other, false);
        }
        Wide least = divide_up(term.coefficient > 0 ? low : high, term.coefficient);
        Wide greatest = divide_down(term.coefficient > 0 ? high : low, term.coefficient);
        least = least > term.unknown->least ? least : term.unknown->least;
        greatest = greatest < term.unknown->greatest ? greatest : term.unknown->greatest;
        if (least > greatest)
            return false;
        *term.unknown = (Distance){(int64_t)least, (int64_t)greatest};
    }
    return true;
}

static bool compare_subscripts(System *s, const Reference *first, const Reference *second) {
    ArrayView view;
    if (!delinearize(s->nest, (const Reference *[]){first, second}, 2, (Extremes){0}, &view) ||
        !add_assumptions(s->nest, &s->result.checks, view.assumed))
        return false;
    Distance elements = {1 - second->bytes / view.element_bytes,
                         first->bytes / view.element_bytes - 1};
    for (unsigned i = 0; i < view.strides.count; i++)
        add_equation(s, view.subscripts[0].items[i], view.subscripts[1].items[i],
                     i + 1 == view.strides.count ? elements : (Distance){0, 0});
    for (unsigned round = 0; round < ROUNDS; round++)
        vec_each (equation, s->equations)
            s->result.never_meet = s->result.never_meet || !narrow(&equation);
    return true;
}

Distances distances_between(Nest *nest, const Reference *first, const Reference *second) {
    System s = new_system(nest, first, second);
    bool is_compared = compare_subscripts(&s, first, second);
    Proof proof;
    if (!s.result.never_meet && (!is_compared || s.has_symbolic_gap) &&
        prove_apart(nest, first, second, &proof))
        return (Distances){true, s.result.levels, proof.checks};
    return s.result;
}
