/* Whatever a counter is multiplied by may be the length of a row. Each such step is tried in turn,
 * from the longest, and is taken if all references seem to keep within rows of that length. A wrong
 * guess costs only a check that fails. */
#include "depend/delinearize.h"

/* A constant length is likely to be a declared size, which loops keep to, from so many elements. */
enum { LEAST_DECLARED_ROW = 8 };

typedef struct {
    Nest *nest;
    const Reference *const *references;
    unsigned count;
    Polynomial *offsets; /* what the subscripts so far leave of each address */
    ArrayView *view;
    Extremes extremes;
} Splitter;

static Polynomial extreme_at(Splitter *s, unsigned index, Polynomial a, bool greatest,
                             PolynomialVec *assumed) {
    const Reference *reference = s->references[index];
    return s->extremes.find ? s->extremes.find(s->extremes.context, reference, a, greatest)
                            : poly_extreme(s->nest, a, reference->loop, greatest, assumed);
}

static bool is_affine(const Nest *nest, Polynomial a) {
    vec_each (term, a.terms)
        for (unsigned i = 0; term.degree > 1 && i < term.degree; i++)
            if (nest->symbols.items[term.symbols[i]].counted)
                return false;
    return !a.is_unknown;
}

static bool has_term(Nest *nest, Polynomial a, Polynomial term) {
    return poly_subtract(nest, a, term).terms.count < a.terms.count;
}

/* The base is such a term, and so is an offset at which the array starts. */
static void drop_shared_terms(Splitter *s) {
    Polynomial first = s->offsets[0];
    for (unsigned t = 0; t < first.terms.count; t++) {
        Polynomial term = {.terms = {&first.terms.items[t], 1, 1}};
        bool is_shared = term.terms.items[0].degree > 0 && !poly_has_counter(s->nest, term);
        for (unsigned i = 1; is_shared && i < s->count; i++)
            is_shared = has_term(s->nest, s->offsets[i], term);
        for (unsigned i = 0; is_shared && i < s->count; i++)
            s->offsets[i] = poly_subtract(s->nest, s->offsets[i], term);
    }
}

static void add_step(Splitter *s, PolynomialVec *steps, Polynomial step) {
    Nest *nest = s->nest;
    step = poly_scale(nest, step, poly_typical_value(nest, step) < 0 ? -1 : 1);
    double typical = poly_typical_value(nest, step);
    if (step.is_unknown || poly_has_counter(nest, step) ||
        typical <= (double)s->references[0]->bytes)
        return;
    vec_each (known, *steps)
        if (poly_equals(nest, known, step))
            return;
    vec_push(nest->arena, steps, step);
    unsigned at = steps->count - 1;
    for (; at > 0 && poly_typical_value(nest, steps->items[at - 1]) < typical; at--)
        steps->items[at] = steps->items[at - 1];
    steps->items[at] = step;
}

static unsigned count_uses(Splitter *s, Polynomial step) {
    unsigned uses = 0;
    Polynomial rest, opposite = poly_scale(s->nest, step, -1);
    for (unsigned i = 0; i < s->count; i++) {
        for (IrLoop *loop = s->references[i]->loop; root_around(s->nest, loop);
             loop = ir_loop_parent(loop)) {
            Polynomial own = poly_coefficient(s->nest, s->offsets[i], loop, &rest);
            uses += poly_equals(s->nest, own, step) || poly_equals(s->nest, own, opposite);
        }
    }
    return uses;
}

/* A walk down a diagonal has a step that is nearly a row. The commoner of the two goes first. */
static void prefer_common_steps(Splitter *s, PolynomialVec steps) {
    enum { NEAR_BYTES = 64 };
    for (unsigned i = 0; i < steps.count; i++) {
        for (unsigned j = i + 1; j < steps.count; j++) {
            Polynomial longer = steps.items[i], shorter = steps.items[j];
            int64_t gap;
            if (poly_is_constant(poly_subtract(s->nest, longer, shorter), &gap) &&
                gap <= NEAR_BYTES && count_uses(s, shorter) >= count_uses(s, longer)) {
                steps.items[i] = shorter;
                steps.items[j] = longer;
            }
        }
    }
}

static PolynomialVec find_steps(Splitter *s) {
    PolynomialVec steps = {0};
    Polynomial rest;
    for (unsigned i = 0; i < s->count; i++)
        for (IrLoop *loop = s->references[i]->loop; root_around(s->nest, loop);
             loop = ir_loop_parent(loop))
            add_step(s, &steps, poly_coefficient(s->nest, s->offsets[i], loop, &rest));
    prefer_common_steps(s, steps);
    return steps;
}

/* Typical sizes are all alike, so a miss by a small part of a row says nothing. */
static bool may_hold(const Splitter *s, Polynomial margin, Polynomial row) {
    int64_t constant;
    if (poly_is_constant(margin, &constant))
        return constant >= 0;
    if (poly_is_constant(row, &constant))
        return !margin.is_unknown && constant >= LEAST_DECLARED_ROW * s->references[0]->bytes;
    return !margin.is_unknown &&
           poly_typical_value(s->nest, margin) >= -poly_typical_value(s->nest, row) / 16;
}

/* Fortran counts from 1, so a plane may seem to start a row late. Zero if no low is plainly least.
 */
static Polynomial shared_start(Splitter *s, const Polynomial *lows) {
    Polynomial least = lows[0];
    for (unsigned i = 1; i < s->count; i++)
        if (poly_typical_value(s->nest, lows[i]) < poly_typical_value(s->nest, least))
            least = lows[i];
    for (unsigned i = 0; i < s->count; i++) {
        Polynomial lead = poly_subtract(s->nest, lows[i], least);
        vec_each (term, lead.terms)
            if (term.degree > 0 && term.coefficient < 0)
                return (Polynomial){0};
    }
    int64_t constant;
    return least.is_unknown || poly_is_constant(least, &constant) ? (Polynomial){0} : least;
}

/* All columns must lie in one stretch as long as a row. It starts at 0, or where a stencil does. */
static bool keep_within_row(Splitter *s, const Polynomial *columns, Polynomial row) {
    Nest *nest = s->nest;
    PolynomialVec *assumed = &s->view->assumed;
    Polynomial *lows = NEW_ARRAY(nest->arena, Polynomial, s->count);
    int64_t start = 0, low;
    for (unsigned i = 0; i < s->count; i++) {
        lows[i] = extreme_at(s, i, columns[i], false, assumed);
        if (poly_is_constant(lows[i], &low) && low < start && low > INT32_MIN)
            start = low;
    }
    Polynomial first = s->extremes.find ? shared_start(s, lows) : (Polynomial){0};
    first = first.terms.count > 0 ? first : poly_constant(nest, start);
    for (unsigned i = 0; i < s->count; i++) {
        Polynomial high = extreme_at(s, i, columns[i], true, assumed);
        Polynomial margins[] = {poly_subtract(nest, lows[i], first),
                                poly_offset(nest,
                                            poly_subtract(nest, poly_add(nest, first, row), high),
                                            -s->references[i]->bytes)};
        for (unsigned side = 0; side < COUNT_OF(margins); side++) {
            if (!may_hold(s, margins[side], row))
                return false;
            vec_push(nest->arena, assumed, margins[side]);
        }
    }
    return true;
}

static void try_row(Splitter *s, Polynomial row) {
    Nest *nest = s->nest;
    Polynomial *rows = NEW_ARRAY(nest->arena, Polynomial, s->count);
    Polynomial *columns = NEW_ARRAY(nest->arena, Polynomial, s->count);
    bool moves = false;
    for (unsigned i = 0; i < s->count; i++) {
        rows[i] = poly_divide(nest, s->offsets[i], row, &columns[i]);
        if (!is_affine(nest, rows[i]))
            return;
        moves |= poly_has_counter(nest, rows[i]);
        /* As in a[i * n + n - 1 - j], which counts back from the next row. */
        Polynomial high = extreme_at(s, i, columns[i], true, &(PolynomialVec){0});
        if (poly_typical_value(nest, high) < 0) {
            rows[i] = poly_offset(nest, rows[i], -1);
            columns[i] = poly_add(nest, columns[i], row);
        }
    }
    unsigned known = s->view->assumed.count;
    if (!moves || !keep_within_row(s, columns, row)) {
        s->view->assumed.count = known;
        return;
    }
    vec_push(nest->arena, &s->view->strides, row);
    for (unsigned i = 0; i < s->count; i++)
        vec_push(nest->arena, &s->view->subscripts[i], rows[i]);
    s->offsets = columns;
}

static int64_t lowest_power_of_two(int64_t a, int64_t b) {
    uint64_t bits = (uint64_t)a | (uint64_t)b;
    return (int64_t)(bits & -bits);
}

static bool add_last_subscripts(Splitter *s) {
    Nest *nest = s->nest;
    int64_t element = 0;
    for (unsigned i = 0; i < s->count; i++) {
        element = lowest_power_of_two(element, s->references[i]->bytes);
        vec_each (term, s->offsets[i].terms)
            element = lowest_power_of_two(element, term.coefficient);
    }
    s->view->element_bytes = element;
    vec_push(nest->arena, &s->view->strides, poly_constant(nest, element));
    for (unsigned i = 0; i < s->count; i++) {
        Polynomial rest, last = poly_divide(nest, s->offsets[i], vec_last(s->view->strides), &rest);
        if (!is_affine(nest, last))
            return false;
        vec_push(nest->arena, &s->view->subscripts[i], last);
    }
    return true;
}

bool delinearize(Nest *nest, const Reference *const *references, unsigned count, Extremes extremes,
                 ArrayView *view) {
    *view = (ArrayView){.subscripts = NEW_ARRAY(nest->arena, PolynomialVec, count)};
    Splitter s = {nest, references, count, NEW_ARRAY(nest->arena, Polynomial, count),
                  view, extremes};
    for (unsigned i = 0; i < count; i++) {
        if (!is_exact(references[i]) || references[i]->base != references[0]->base)
            return false;
        s.offsets[i] = references[i]->address;
        vec_each (assumption, references[i]->assumed)
            vec_push(nest->arena, &view->assumed, assumption);
    }
    drop_shared_terms(&s);
    PolynomialVec steps = find_steps(&s);
    vec_each (step, steps)
        try_row(&s, step);
    return add_last_subscripts(&s);
}
