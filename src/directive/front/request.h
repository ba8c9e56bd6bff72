/* What the pragmas and clauses on one loop ask for. */
#pragma once

#include "directive/front/front.h"
#include "formats/loop_marks.h"
#include "support/vec.h"

/* A clause names a variable by its declaration; a pragma, which is read earlier, by its name. */
typedef struct {
    MarkKey role;
    const AstDecl *declaration;
    const char *name;
} NamedVariable;

typedef struct {
    const char *directive; /* the strongest one, for messages; null if nothing is asked */
    AstLocation location;
    unsigned flags;
    unsigned reduction_operators;
    bool has_one_thread; /* although its directive would share it among a team */
    int32_t safelen, simdlen, typical_trips; /* 0 when not given */
    VEC(NamedVariable) variables;
} Request;

typedef struct {
    const char *message; /* null if the pragma is well formed */
    AstLocation location;
} PragmaProblem;

/* Adds one pragma's meaning to `request`, or leaves that as it was and returns the problem. */
PragmaProblem parse_loop_pragma(Arena *arena, const PragmaName *name, const PragmaToken *tokens,
                                Request *request);
