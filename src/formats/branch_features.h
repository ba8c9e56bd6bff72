/* The vector of numbers that describes a branch, as listed in branch_features.def. */
#pragma once

#include "support/text.h"

/* Dumps and models carry this. */
enum { FEATURE_VERSION = 1 };

enum { NO_CONSTANT = -99999 };

#define FEATURE_FIELD(name, meaning) float name;
#define FEATURE_SKIP(name, meaning)

typedef struct {
#define BRANCH FEATURE_SKIP
#define OPERAND FEATURE_FIELD
#define SIDE FEATURE_SKIP
#include "formats/branch_features.def"
} OperandFeatures;

typedef struct {
#define BRANCH FEATURE_SKIP
#define OPERAND FEATURE_SKIP
#define SIDE FEATURE_FIELD
#include "formats/branch_features.def"
} SideFeatures;

/* A switch has one of these for each place that it leads to, with `other` left at zero. */
typedef struct {
#define BRANCH FEATURE_FIELD
#define OPERAND FEATURE_SKIP
#define SIDE FEATURE_SKIP
#include "formats/branch_features.def"
    OperandFeatures left, right;
    SideFeatures taken, other;
} Features;

enum { FEATURE_COUNT = sizeof(Features) / sizeof(float) };
typedef VEC(Features) FeaturesVec;

static inline float *feature_values(Features *features) {
    return (float *)features;
}

/* The same branch, seen from its other side. */
static inline Features features_mirrored(Features features) {
    SideFeatures taken = features.taken;
    features.taken = features.other;
    features.other = taken;
    return features;
}

/* The name of a column. */
const char *feature_name(unsigned index);

/* The table of features, in Markdown. */
void features_append_table(Text *out);
