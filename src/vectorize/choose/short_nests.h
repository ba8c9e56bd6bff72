#pragma once

#include "vectorize/judge/verdict.h"

/* May copy the loops around the verdict's. The analyses stay valid. */
void set_short_nest_apart(const Verdict *verdict);
