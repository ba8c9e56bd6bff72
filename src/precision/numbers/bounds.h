/* Interval arithmetic with an error term, and how fixed-point formats round. */
#pragma once

#include "precision/numbers/annotation.h"

#include <math.h>

/* The tuned program's value lies from `lo` to `hi`. It is within `error` of the value that the
 * original program computes, and of the one that exact arithmetic would. */
typedef struct {
    double lo, hi, error;
} Bounds;

#define NO_VALUES ((Bounds){INFINITY, -INFINITY, 0})
#define ALL_VALUES ((Bounds){-INFINITY, INFINITY, 0})

/* No bound is ever a NaN, so these need none of fmin's care. */
static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

/* An infinite bound stands for a large number, so zero times it is zero. */
static inline double times(double a, double b) {
    return a == 0 || b == 0 ? 0 : a * b;
}

static inline Bounds exactly(double x) {
    return (Bounds){x, x, 0};
}

static inline bool is_empty(Bounds a) {
    return a.lo > a.hi;
}

static inline bool is_single(Bounds a) {
    return a.lo == a.hi;
}

static inline double magnitude(Bounds a) {
    return is_empty(a) ? 0 : greater(-a.lo, a.hi);
}

static inline double least_magnitude(Bounds a) {
    return greater(0, greater(a.lo, -a.hi));
}

static inline bool is_bounded(Bounds a) {
    return magnitude(a) < INFINITY;
}

/* A constant, but for how it has been rounded. */
static inline bool is_nearly_single(Bounds a) {
    return is_bounded(a) && a.hi - a.lo <= 0x1p-12 * magnitude(a);
}

static inline Bounds hull(Bounds a, Bounds b) {
    return (Bounds){lesser(a.lo, b.lo), greater(a.hi, b.hi), greater(a.error, b.error)};
}

/* Keeps a's error. */
static inline Bounds overlap(Bounds a, Bounds b) {
    return (Bounds){greater(a.lo, b.lo), lesser(a.hi, b.hi), a.error};
}

static inline bool covers(Bounds a, Bounds b) {
    return is_empty(b) || (a.lo <= b.lo && b.hi <= a.hi && b.error <= a.error);
}

static inline Bounds padded(Bounds a, double margin) {
    return is_empty(a) ? a : (Bounds){a.lo - margin, a.hi + margin, a.error};
}

static inline Bounds negated(Bounds a) {
    return (Bounds){-a.hi, -a.lo, a.error};
}

/* A bound that overflowed must not look like an empty interval, or meet its opposite in a sum. */
static inline Bounds between(double lo, double hi, double error) {
    return (Bounds){lesser(lo, 0x1p1023), greater(hi, -0x1p1023), error};
}

static inline Bounds sum(Bounds a, Bounds b) {
    if (is_empty(a) || is_empty(b))
        return NO_VALUES;
    return between(a.lo + b.lo, a.hi + b.hi, a.error + b.error);
}

/* The sum of anything from none to `count` terms. */
static inline Bounds repeated(Bounds term, double count) {
    return (Bounds){times(lesser(term.lo, 0), count), times(greater(term.hi, 0), count),
                    times(term.error, count)};
}

Bounds product(Bounds a, Bounds b);
Bounds absolute(Bounds a);

static inline Bounds stated_range(const Scalar *scalar) {
    return scalar->has_range ? (Bounds){scalar->lo, scalar->hi, scalar->error} : NO_VALUES;
}

#define FLOATING ((Format){0})

static inline bool is_fixed(Format format) {
    return format.width > 0;
}

static inline bool same_format(Format a, Format b) {
    return a.width == b.width && a.fraction == b.fraction && a.is_unsigned == b.is_unsigned;
}

/* The width of a signed integer that holds the format. */
static inline int signed_width(Format format) {
    return format.width + format.is_unsigned;
}

static inline double last_place(Format format) {
    return ldexp(1, -format.fraction);
}

Bounds format_range(Format format);
bool format_holds(Format format, Bounds bounds);

/* The most fraction bits with which a signed format of this width holds the bounds. */
int most_fraction(int width, Bounds bounds);

/* Dropping a few bits rounds down, which is free. Dropping many would bias a long sum. */
static inline bool rounds_to_nearest(int dropped_bits) {
    return dropped_bits >= 8 && dropped_bits < 64;
}

/* After a move to multiples of `unit`: downward, or to either neighbour. */
Bounds rounded_down(Bounds a, double unit);
Bounds rounded_either_way(Bounds a, double unit);

/* What a constant becomes in a format. */
double quantized(double constant, Format format);

const char *format_name(Arena *arena, Format format);
