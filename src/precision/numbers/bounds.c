#include "precision/numbers/bounds.h"

Bounds product(Bounds a, Bounds b) {
    if (is_empty(a) || is_empty(b))
        return NO_VALUES;
    double p = times(a.lo, b.lo), q = times(a.lo, b.hi);
    double r = times(a.hi, b.lo), s = times(a.hi, b.hi);
    double error = times(magnitude(a), b.error) + times(magnitude(b) + b.error, a.error);
    return between(lesser(lesser(p, q), lesser(r, s)), greater(greater(p, q), greater(r, s)),
                   error);
}

Bounds absolute(Bounds a) {
    return is_empty(a) ? a : (Bounds){least_magnitude(a), magnitude(a), a.error};
}

Bounds format_range(Format format) {
    double limit = ldexp(1, signed_width(format) - 1 - format.fraction);
    /* A double cannot tell the limit of a wide format from the number below it. */
    double top = limit - greater(last_place(format), limit * 0x1p-48);
    return (Bounds){format.is_unsigned ? 0 : -limit, top, 0};
}

bool format_holds(Format format, Bounds bounds) {
    bounds.error = 0;
    return covers(format_range(format), bounds);
}

int most_fraction(int width, Bounds bounds) {
    if (!is_bounded(bounds))
        return -MAX_FRACTION - 1;
    if (magnitude(bounds) == 0)
        return width - 1;
    int integer_bits;
    frexp(magnitude(bounds), &integer_bits);
    int fraction = width - 1 - integer_bits;
    fraction -= !format_holds((Format){width, fraction, false}, bounds);
    return fraction < MAX_FRACTION ? fraction : MAX_FRACTION;
}

static Bounds on_grid(Bounds a, double unit, double top) {
    if (is_empty(a))
        return a;
    Bounds result = between(floor(a.lo / unit) * unit, top * unit, a.error);
    result.error +=
        is_single(a) && is_bounded(result) ? greater(a.lo - result.lo, result.hi - a.hi) : unit;
    return result;
}

Bounds rounded_down(Bounds a, double unit) {
    return on_grid(a, unit, floor(a.hi / unit));
}

Bounds rounded_either_way(Bounds a, double unit) {
    return on_grid(a, unit, ceil(a.hi / unit));
}

double quantized(double constant, Format format) {
    Bounds range = format_range(format);
    double nearest = ldexp(nearbyint(ldexp(constant, format.fraction)), -format.fraction);
    return greater(range.lo, lesser(range.hi, nearest));
}

const char *format_name(Arena *arena, Format format) {
    if (!is_fixed(format))
        return "floating point";
    return arena_format(arena, "type(%s %d %d)", format.is_unsigned ? "unsigned" : "signed",
                        format.width, format.fraction);
}
