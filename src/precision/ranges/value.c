#include "precision/ranges/value.h"

#include <float.h>
#include <string.h>

Symbol symbol_of_number(double number) {
    Symbol bits;
    memcpy(&bits, &number, sizeof bits);
    return mix(bits, 1);
}

Value value_exactly(double number) {
    return (Value){.bounds = between(number, number, 0), .symbol = symbol_of_number(number)};
}

void start_origin(Value *value, Symbol origin) {
    value->origin = origin;
    value->step = exactly(0);
    value->rest = NO_VALUES;
}

/* Only one origin can be kept. The wider value is the more likely to be the accumulator. */
static bool has_better_origin(const Value *b, const Value *a) {
    if (!a->origin || !b->origin)
        return b->origin;
    if ((a->origin ^ b->origin) & UNORDERED_ORIGIN)
        return b->origin & UNORDERED_ORIGIN;
    return !(a->origin & UNORDERED_ORIGIN) && magnitude(b->bounds) > magnitude(a->bounds);
}

static bool input_dominates(const Value *a, const Value *b) {
    if (a->is_input == b->is_input)
        return a->is_input;
    double ours = magnitude(a->bounds), theirs = magnitude(b->bounds);
    return a->is_input ? ours > 2 * theirs : theirs > 2 * ours;
}

Value value_join(const Value *a, const Value *b) {
    if (is_empty(a->bounds) && !a->origin)
        return *b;
    if (is_empty(b->bounds) && !b->origin)
        return *a;
    if (has_better_origin(b, a)) {
        const Value *first = b;
        b = a;
        a = first;
    }
    Value both = *a;
    both.bounds = hull(a->bounds, b->bounds);
    both.symbol = a->symbol == b->symbol ? a->symbol : 0;
    both.linear = a->linear == b->linear ? a->linear : NULL;
    both.is_input = input_dominates(a, b);
    if (is_empty(a->bounds)) {
        both.object = b->object;
    } else if (a->object != b->object && !is_empty(b->bounds)) {
        both = value_within((Bounds){-INFINITY, INFINITY, both.bounds.error});
        return both;
    }
    if (a->origin == b->origin) {
        both.step = hull(a->step, b->step);
        both.rest = hull(a->rest, b->rest);
    } else {
        both.rest = hull(a->rest, b->bounds);
    }
    return both;
}

Value value_add(const Value *a, const Value *b) {
    bool swaps = has_better_origin(b, a);
    Value total = swaps ? *b : *a;
    Bounds term = swaps ? a->bounds : b->bounds;
    total.bounds = sum(total.bounds, term);
    total.is_input = input_dominates(a, b);
    total.symbol = 0;
    total.linear = NULL;
    total.may_be_clamped = false;
    if (total.origin) {
        total.step = sum(total.step, term);
        total.rest = sum(total.rest, term);
    }
    return total;
}

void value_add_error(Value *value, double error) {
    value->bounds.error += error;
    value->step.error += error;
    value->rest.error += is_empty(value->rest) ? 0 : error;
}

Bounds integer_range(unsigned bits) {
    if (bits <= 1)
        return bits == 1 ? (Bounds){0, 1, 0} : ALL_VALUES;
    double half = (double)(1ULL << (bits - 1));
    return (Bounds){-half, half - 1, 0};
}

Bounds as_unsigned(Bounds bounds, unsigned bits) {
    double count = ldexp(1, (int)bits);
    if (bounds.lo >= 0)
        return bounds;
    if (bounds.hi < 0 && bits < 53)
        return (Bounds){bounds.lo + count, bounds.hi + count, bounds.error};
    return (Bounds){0, count - 1, bounds.error > 0 ? INFINITY : 0};
}

static Bounds stretched(Bounds a, double relative) {
    if (is_empty(a))
        return a;
    return (Bounds){a.lo - fabs(a.lo) * relative, a.hi + fabs(a.hi) * relative, a.error};
}

void value_round_real(Value *value, unsigned bits, bool is_floating) {
    Bounds *bounds = &value->bounds;
    bool is_exact = is_single(*bounds) && bounds->error == 0 && fabs(bounds->lo) < FLT_MAX &&
                    (float)bounds->lo == bounds->lo && (bits == 32 || bounds->lo == 0);
    if (is_exact)
        return;
    double relative = epsilon(bits), most = relative * magnitude(*bounds);
    bounds->error *= 1 + relative;
    value_add_error(value, is_floating ? 2 * most : most);
    if (!is_floating)
        return;
    *bounds = stretched(*bounds, relative);
    if (bits == 32 && magnitude(*bounds) > FLT_MAX)
        *bounds = (Bounds){bounds->lo < -FLT_MAX ? -INFINITY : bounds->lo,
                           bounds->hi > FLT_MAX ? INFINITY : bounds->hi, bounds->error};
    /* A sum is never rounded by more than the term that was added. */
    value->step.lo -= lesser(most, fabs(value->step.lo));
    value->step.hi += lesser(most, fabs(value->step.hi));
    value->rest = stretched(value->rest, relative);
}

static Bounds rounded(Bounds bounds, double unit, Direction direction) {
    Bounds result = (direction == DOWNWARD ? rounded_down : rounded_either_way)(bounds, unit);
    if (direction == TO_NEAREST)
        result.error = lesser(result.error, bounds.error + unit / 2);
    return result;
}

void value_round_fixed(Value *value, double unit, Direction direction) {
    value->bounds = rounded(value->bounds, unit, direction);
    value->symbol = mix(value->symbol, symbol_of_number(unit) + direction);
    if (value->origin) {
        value->step = sum(value->step, (Bounds){-unit, direction == DOWNWARD ? 0 : unit,
                                                direction == TO_NEAREST ? unit / 2 : unit});
        value->rest = rounded(value->rest, unit, direction);
    }
}

void value_convert(Value *value, unsigned bits, Format from, Format to, bool is_unbiased) {
    if (is_fixed(to) && !is_fixed(from)) {
        value_round_fixed(value, last_place(to), TOWARD_ZERO);
    } else if (is_fixed(to) && to.fraction < from.fraction) {
        value_round_fixed(value, last_place(to),
                          is_unbiased || rounds_to_nearest(from.fraction - to.fraction) ? TO_NEAREST
                                                                                        : DOWNWARD);
    } else if (!is_fixed(to) && is_fixed(from)) {
        value_round_real(value, bits, true);
        value->symbol = mix(value->symbol, bits);
    }
}
