/* Whether it is safe to read ahead in a search, an aligned block at a time. */
#pragma once

#include "search/search.h"

/* For its streams as they now stand. */
bool can_read_in_blocks(Arena *arena, Analyses *analyses, const Search *search);
