#include "depend/footprints.h"

enum { MAX_ENDS = 16 };

typedef struct {
    bool is_known;
    Polynomial low, high;
    PolynomialVec assumed;
    Footprint *footprint; /* once it is part of one */
} Reach;

static Reach *reach_of(Footprints *footprints, const Reference *reference) {
    Nest *nest = footprints->nest;
    Reach *reach = map_get(&footprints->by_reference, reference);
    if (reach)
        return reach;
    reach = NEW(nest->arena, Reach);
    map_put(nest->arena, &footprints->by_reference, reference, reach);
    const Reference *bounded = bounded_by_scans(nest, reference);
    if (bounded->address.is_unknown || bounded->table)
        return reach;
    vec_each (assumption, bounded->assumed)
        vec_push(nest->arena, &reach->assumed, assumption);
    Polynomial last = poly_extreme(nest, bounded->address, bounded->loop, true, &reach->assumed);
    reach->low = poly_extreme(nest, bounded->address, bounded->loop, false, &reach->assumed);
    reach->high = poly_offset(nest, poly_add(nest, last, bounded->slack), bounded->bytes);
    reach->is_known = !reach->low.is_unknown && !reach->high.is_unknown &&
                      add_assumptions(nest, &(CheckVec){0}, reach->assumed);
    vec_each (assumption, reach->assumed)
        reach->is_known = reach->is_known && is_plausible(nest, (Inequality){.fixed = assumption});
    return reach;
}

bool add_end(Nest *nest, PolynomialVec *ends, Polynomial end, bool is_high) {
    vec_each (known, *ends) {
        int64_t excess;
        if (!poly_is_constant(poly_subtract(nest, end, known), &excess))
            continue;
        if ((excess > 0) == is_high)
            ends->items[known_index] = end;
        return true;
    }
    if (ends->count == MAX_ENDS)
        return false;
    vec_push(nest->arena, ends, end);
    return true;
}

/* Null past the limits. */
static Footprint *join_footprint(Footprints *footprints, const Reference *reference,
                                 CheckVec *checks) {
    Nest *nest = footprints->nest;
    Reach *reach = reach_of(footprints, reference);
    Footprint *footprint = map_get(&footprints->by_base, reference->base);
    if (reach->footprint || (!footprint && footprints->count == MAX_FOOTPRINTS))
        return reach->footprint;
    if (!footprint) {
        footprint = NEW(nest->arena, Footprint);
        footprint->number = footprints->count++;
        map_put(nest->arena, &footprints->by_base, reference->base, footprint);
    }
    add_assumptions(nest, checks, reach->assumed);
    if (add_end(nest, &footprint->lows, reach->low, false) &&
        add_end(nest, &footprint->highs, reach->high, true))
        reach->footprint = footprint;
    return reach->footprint;
}

bool separate_arrays(Footprints *footprints, const Reference *writer, const Reference *other,
                     CheckVec *checks) {
    if (writer->base == other->base || !reach_of(footprints, writer)->is_known ||
        !reach_of(footprints, other)->is_known)
        return false;
    Footprint *written = join_footprint(footprints, writer, checks);
    Footprint *avoided = join_footprint(footprints, other, checks);
    if (!written || !avoided)
        return false;
    if (vec_has(written->avoided, avoided) || vec_has(avoided->avoided, written))
        return true;
    if (written->avoided.count == 0)
        vec_push(footprints->nest->arena, checks, (Check){.footprint = written});
    vec_push(footprints->nest->arena, &written->avoided, avoided);
    return true;
}
