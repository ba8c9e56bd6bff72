/* Range analysis. analysis.h says how it works. */
#pragma once

#include "precision/program/program.h"

enum {
    WITH_MARGINS = 1,  /* data may leave its stated ranges, as far as it is tolerated */
    WITH_ROUNDING = 2, /* as in the tuned program, and not in exact arithmetic */
    ON_ANY_DATA = 4,   /* only the clamps are believed, and only fixed point is recorded */
};

/* Returns false if the program is too large. */
bool analyze_ranges(Program *program, unsigned kind);
