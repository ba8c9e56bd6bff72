/* What lies along one edge out of a branch. */
#pragma once

#include "predict/conditions.h"

typedef struct {
    const BlockFacts *from, *to;
    const BlockFacts *rival; /* where the branch goes otherwise; for a switch, its default */
    unsigned edges;          /* from `from` to `to` */
    double heuristic;
    Test test; /* as it holds along this edge */
} Side;

SideFeatures describe_side(Survey *survey, const Side *side);
