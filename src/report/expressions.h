/* Cut expressions out of a line of source. Front ends locate an instruction at one token, such as
 * the `=` of a store or the last name of `p->x[i]`; these find the text around it. Each returns
 * null rather than guess. */
#pragma once

#include "support/text.h"

/* The memory that the load or store at this column touches. */
const char *accessed_expression(Arena *arena, const char *line, unsigned column);

/* What the statement around this column assigns to. */
const char *assigned_expression(Arena *arena, const char *line, unsigned column);

/* The name at this column, unless it is called like a macro. */
const char *name_at(Arena *arena, const char *line, unsigned column);
