/* The annotation language, which is TAFFO's. docs/precision-annotations.md has the grammar. */
#pragma once

#include "support/vec.h"

#include <stdbool.h>

enum {
    MAX_PATTERN_DEPTH = 64,
    MAX_FRACTION = 90, /* either way; keeps every fixed-point number a normal float */
    UNLIMITED_BACKTRACKING = 1 << 30,
};

/* A fixed-point format. A width of zero stands for floating point. */
typedef struct {
    int width, fraction;
    bool is_unsigned;
} Format;

/* What scalar(...) says. */
typedef struct {
    bool has_range, is_final, is_disabled;
    bool is_measured; /* it comes from a range file, and so needs a wider margin */
    double lo, hi, error;
    double least; /* magnitude but zero that matters; zero if it is not known */
    Format type;
} Scalar;

typedef struct Pattern Pattern;
struct Pattern {
    enum { PATTERN_VOID, PATTERN_SCALAR, PATTERN_STRUCT } kind;
    unsigned position; /* in the annotation's text */
    Scalar scalar;
    VEC(const Pattern *) members;
};

typedef struct {
    const Pattern *pattern;
    const char *target, *buffer; /* null when absent */
    double tolerance;            /* of a target; zero when absent */
    unsigned backtracking;
} Annotation;

typedef struct {
    const char *message; /* null when all is well */
    unsigned position;
} AnnotationError;

/* False for a string that is meant for some other tool. */
bool is_precision_annotation(const char *text);

AnnotationError annotation_parse(Arena *arena, const char *text, Annotation *annotation);
