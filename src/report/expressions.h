/* Cut expressions out of a line of source. Front ends locate an instruction at one token, such as
 * the `=` of a store or the last name of `p->x[i]`; these find the text around it. Each returns
 * null rather than guess. */
#pragma once

#include "support/text.h"

/* The memory that the load or store at this column touches. */
const char *accessed_expression(Arena *arena, const char *line, unsigned column);

/* The same for the load of a pointer, which the chain may go on from. A member is placed at its
 * name; a variable and an element at the chain's start, however many subscripts are still to come.
 */
const char *loaded_pointer(Arena *arena, const char *line, unsigned column, bool is_variable,
                           unsigned later_subscripts);

/* What the statement around this column assigns to. */
const char *assigned_expression(Arena *arena, const char *line, unsigned column);

/* The name at this column, unless it is called like a macro. */
const char *name_at(Arena *arena, const char *line, unsigned column);

/* Whether a loop of C's starts at this column; a `for` in the form that OpenMP asks for; and a `do`
 * of Fortran's with a counter. */
bool starts_loop(const char *line, unsigned column);
bool starts_counted_for(const char *line, unsigned column);
bool starts_counted_do(const char *line, unsigned column);

/* The name before the first `=` from this column on. */
const char *first_name_assigned(Arena *arena, const char *line, unsigned column);

/* What an `if` at the start of the text assigns to, if it has one statement and no `else`. */
const char *assigned_under_if(Arena *arena, const char *text);
