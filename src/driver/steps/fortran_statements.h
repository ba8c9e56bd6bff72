/* Fortran as `flang -E` prints it, cut into statements. */
#pragma once

#include "support/text.h"

typedef struct {
    const char *text; /* in lower case, with its continuations, and without `!$omp` */
    bool is_directive;
    const char *file; /* where the user has it */
    unsigned line;
    unsigned index; /* of its first line among those printed */
} Statement;

typedef VEC(Statement) Statements;

Statements read_statements(Arena *arena, StringVec lines);

/* Whether `name` is one of the text's words. */
bool mentions(const char *text, const char *name);

/* The variable of a `do` statement, or null. */
const char *do_variable(Arena *arena, const Statement *statement);

/* False only if nothing can see what the variable of this `do` statement holds after its loop. */
bool may_use_do_variable(Arena *arena, Statements statements, unsigned loop);
