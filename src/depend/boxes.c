#include "depend/boxes.h"

#include <math.h>

enum { MAX_BOXES = 64 };
enum { DECLARED_SIZE = 128 };  /* loops are likely to keep within a constant that is this large */
static const double TIE = 0.1; /* a typical value says nothing if it is this share of its terms */

static Box *copy_of(const BoxSpace *space, const Box *box) {
    Box *copy = NEW(space->nest->arena, Box);
    *copy = *box;
    return copy;
}

/* How many subscripts lie between the two. */
static Polynomial gap(Nest *nest, Polynomial below, Polynomial above) {
    return poly_offset(nest, poly_subtract(nest, above, below), -1);
}

static bool is_plainly_at_most(Nest *nest, Polynomial a, Polynomial b) {
    int64_t excess;
    return poly_is_constant(poly_subtract(nest, b, a), &excess) && excess >= 0;
}

static bool is_likely(const BoxSpace *space, Polynomial margin, bool allows_ties) {
    int64_t constant;
    if (margin.is_unknown || poly_is_constant(margin, &constant))
        return !margin.is_unknown && constant >= 0;
    double typical = poly_typical_value(space->nest, margin), doubt = 0;
    vec_each (term, margin.terms)
        doubt =
            fmax(doubt,
                 TIE * fabs(poly_typical_value(space->nest, (Polynomial){.terms = {&term, 1, 1}})));
    Monomial first = margin.terms.items[0];
    bool is_declared = first.degree == 0 && first.coefficient >= DECLARED_SIZE;
    return allows_ties ? typical >= -doubt || is_declared : typical > doubt;
}

/* Whether a margin is likely never to be negative in `loop`. If so, that is assumed. */
static bool assume(BoxSpace *space, Polynomial margin, IrLoop *loop) {
    unsigned known = space->assumed.count;
    Polynomial least = poly_extreme(space->nest, margin, loop, false, &space->assumed);
    bool holds = is_likely(space, least, space->assumes_ties);
    if (holds)
        vec_push(space->nest->arena, &space->assumed, least);
    else
        space->assumed.count = known;
    return holds;
}

static bool seems_to_hold(const BoxSpace *space, Polynomial margin, IrLoop *loop) {
    return is_likely(space, poly_extreme(space->nest, margin, loop, false, &(PolynomialVec){0}),
                     false);
}

static bool plainly_contains(const BoxSpace *space, const Box *outer, const Box *inner) {
    for (unsigned d = 0; d < space->dimensions; d++)
        if (!is_plainly_at_most(space->nest, outer->low[d], inner->low[d]) ||
            !is_plainly_at_most(space->nest, inner->high[d], outer->high[d]))
            return false;
    return true;
}

/* One box for two, of which `second` starts where `first` ends; or null. */
static const Box *joined(const BoxSpace *space, const Box *first, const Box *second) {
    Nest *nest = space->nest;
    Box *both = NULL;
    for (unsigned d = 0; d < space->dimensions; d++) {
        if (poly_equals(nest, first->low[d], second->low[d]) &&
            poly_equals(nest, first->high[d], second->high[d]))
            continue;
        if (both || !poly_equals(nest, poly_offset(nest, first->high[d], 1), second->low[d]))
            return NULL;
        both = copy_of(space, first);
        both->high[d] = second->high[d];
    }
    return both;
}

BoxVec with_box(BoxSpace *space, BoxVec boxes, const Box *box) {
    vec_each (known, boxes)
        if (!spend(&space->budget) || plainly_contains(space, known, box))
            return boxes;
    BoxVec others = {0};
    const Box *grown = NULL;
    vec_each (known, boxes) {
        if (!grown && (grown = joined(space, known, box) ?: joined(space, box, known)))
            continue;
        vec_push(space->nest->arena, &others, known);
    }
    if (grown)
        return with_box(space, others, grown);
    if (others.count < MAX_BOXES)
        vec_push(space->nest->arena, &others, box);
    return others;
}

static bool seem_apart(const BoxSpace *space, const Box *a, const Box *b, IrLoop *loop) {
    Nest *nest = space->nest;
    for (unsigned d = 0; d < space->dimensions; d++)
        if (seems_to_hold(space, gap(nest, a->high[d], b->low[d]), loop) ||
            seems_to_hold(space, gap(nest, b->high[d], a->low[d]), loop))
            return true;
    return false;
}

/* What lies below `removed` in some dimension, and what lies above it. That holds all the rest of
 * the box, however the two lie. */
static void add_remains(BoxSpace *space, BoxVec *remains, Box box, const Box *removed,
                        IrLoop *loop) {
    Nest *nest = space->nest;
    for (unsigned d = 0; d < space->dimensions; d++) {
        if (!assume(space, poly_subtract(nest, box.low[d], removed->low[d]), loop)) {
            Box *below = copy_of(space, &box);
            below->high[d] = poly_offset(nest, removed->low[d], -1);
            vec_push(nest->arena, remains, below);
            box.low[d] = removed->low[d];
        }
        if (!assume(space, poly_subtract(nest, removed->high[d], box.high[d]), loop)) {
            Box *above = copy_of(space, &box);
            above->low[d] = poly_offset(nest, removed->high[d], 1);
            vec_push(nest->arena, remains, above);
            box.high[d] = removed->high[d];
        }
    }
}

BoxVec without_boxes(BoxSpace *space, BoxVec boxes, BoxVec removed, IrLoop *loop) {
    vec_each (other, removed) {
        BoxVec remains = {0};
        vec_each (box, boxes) {
            if (boxes.count > MAX_BOXES || !spend(&space->budget))
                return boxes;
            if (seem_apart(space, box, other, loop))
                vec_push(space->nest->arena, &remains, box);
            else
                add_remains(space, &remains, *box, other, loop);
        }
        boxes = remains;
    }
    return boxes;
}

/* Whether a slope that has no counter rises, as it is then assumed to do or not. */
static bool assume_direction(BoxSpace *space, Polynomial slope) {
    bool rises = poly_typical_value(space->nest, slope) >= 0;
    vec_push(space->nest->arena, &space->assumed, poly_scale(space->nest, slope, rises ? 1 : -1));
    return rises;
}

static Polynomial extreme_of_trips(BoxSpace *space, Polynomial a, IrLoop *loop, bool greatest) {
    Nest *nest = space->nest;
    Polynomial first, slope = poly_coefficient(nest, a, loop, &first);
    if (slope.is_unknown || poly_has_counter(nest, slope))
        return (Polynomial){.is_unknown = true};
    if (slope.terms.count == 0 || assume_direction(space, slope) != greatest)
        return first;
    return poly_add(nest, first,
                    poly_multiply(nest, slope, last_iteration(nest, loop, &space->assumed)));
}

const Box *hull_of_trips(BoxSpace *space, const Box *box, IrLoop *loop) {
    Box *hull = copy_of(space, box);
    for (unsigned d = 0; d < space->dimensions; d++) {
        hull->low[d] = extreme_of_trips(space, box->low[d], loop, false);
        hull->high[d] = extreme_of_trips(space, box->high[d], loop, true);
        if (hull->low[d].is_unknown || hull->high[d].is_unknown)
            return NULL;
    }
    return hull;
}

/* How a box moves from trip to trip. */
typedef struct {
    enum { STAYS, RISES, FALLS, LEAVES_GAPS } way;
    unsigned dimension;
    Polynomial first_low, first_high;
} Slide;

static Slide find_slide(BoxSpace *space, const Box *box, IrLoop *loop) {
    Nest *nest = space->nest;
    Slide slide = {.way = STAYS};
    for (unsigned d = 0; d < space->dimensions; d++) {
        Polynomial low, high, slope = poly_coefficient(nest, box->low[d], loop, &low);
        if (!poly_equals(nest, slope, poly_coefficient(nest, box->high[d], loop, &high)) ||
            poly_has_counter(nest, slope) || (slope.terms.count > 0 && slide.way != STAYS))
            return (Slide){.way = LEAVES_GAPS};
        if (slope.terms.count == 0)
            continue;
        unsigned known = space->assumed.count;
        bool rises = assume_direction(space, slope);
        Polynomial length = poly_offset(nest, poly_subtract(nest, high, low), 1);
        if (!assume(space, poly_add(nest, length, poly_scale(nest, slope, rises ? -1 : 1)), loop)) {
            space->assumed.count = known;
            return (Slide){.way = LEAVES_GAPS};
        }
        slide = (Slide){rises ? RISES : FALLS, d, low, high};
    }
    return slide;
}

const Box *union_of_earlier_trips(BoxSpace *space, const Box *box, IrLoop *loop) {
    Slide slide = find_slide(space, box, loop);
    if (slide.way != RISES && slide.way != FALLS)
        return NULL;
    unsigned d = slide.dimension;
    Box *trail = copy_of(space, box);
    trail->low[d] =
        slide.way == RISES ? slide.first_low : poly_offset(space->nest, box->high[d], 1);
    trail->high[d] =
        slide.way == RISES ? poly_offset(space->nest, box->low[d], -1) : slide.first_high;
    return trail;
}

const Box *union_of_all_trips(BoxSpace *space, const Box *box, IrLoop *loop) {
    return find_slide(space, box, loop).way == LEAVES_GAPS ? NULL : hull_of_trips(space, box, loop);
}
