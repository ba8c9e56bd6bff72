/* The blocks that lanes are waiting at, while others run elsewhere.
 *
 * When lanes part at a branch, both targets are owed a visit. Control always moves on to the owed
 * block that comes first, and takes the rest along. The divergence analysis plays this through to
 * see where lanes meet; linearization then builds the same path. */
#pragma once

#include "plan/plan.h"

typedef BlockVec Owed; /* in plan order */

Owed owed_with(Arena *arena, Owed owed, Block *block);
bool is_owed(Owed owed, const Block *block);

/* Returns the first of `owed`, and adds the others to what is owed there. `owed_at` is by id. */
Block *owed_advance(Arena *arena, Owed owed, Owed *owed_at);
