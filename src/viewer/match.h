/* Which loop of an old build is which of a new one. Line numbers play no part. */
#pragma once

#include "viewer/project.h"

/* Maps each SourceLoop that has a counterpart to it, in both directions. */
Map match_loops(Arena *arena, const Project *old, const Project *new);
