#pragma once

#include "vectorize/judge/verdict.h"

/* Gives the first stage of the verdict's winner a compaction, if that is possible and cheap. */
void consider_compaction(Verdict *verdict);
